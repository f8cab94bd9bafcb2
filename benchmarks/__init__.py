"""Each benchmark times a peer and spanmill in one run. Run them with nothing else running."""

from spanmill.telemetry import switch_off_telemetry

switch_off_telemetry()
