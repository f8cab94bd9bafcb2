# The scheduled runs. `spanmill serve` serves them, and `prefect deploy --all` registers them with your
# own server. docs/deployments.md explains both.
name: spanmill

# A run works in this very folder, so its worker must see the folder at the same path.
build:
  - prefect.deployments.steps.run_shell_script: {id: workspace, script: pwd -P, stream_output: false}
pull:
  - prefect.deployments.steps.set_working_directory: {directory: "{{ workspace.stdout }}"}

deployments:
  - name: study
    entrypoint: flows/reproduce.py:reproduce
    schedules:
      - {cron: "0 2 * * *", timezone: UTC}
    work_pool: {name: spanmill}
    # A run that is due while another is going is dropped, and so are all but one of those that were missed.
    concurrency_limit: {limit: 1, collision_strategy: CANCEL_NEW}

  - name: inbox
    entrypoint: flows/tag_inbox.py:tag_inbox
    parameters:
      inbox: data/inbox
      model: models/sample_news/crf
      out: data/tagged/inbox
    schedules:
      - {interval: 300}  # seconds
    work_pool: {name: spanmill}
    concurrency_limit: {limit: 1, collision_strategy: CANCEL_NEW}
