# `prefect deploy` registers the pipeline with your own server. Its worker must see this folder.
name: spanmill

deployments:
  - name: reproduce
    entrypoint: flows/reproduce.py:reproduce
    concurrency_limit: 1
