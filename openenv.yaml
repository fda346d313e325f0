spec_version: 1
name: deskbench
version: 0.1.0
type: space
runtime: asgi
app: deskbench_config.asgi:application
port: 8000
validation:
  reward:
    # A step's reward on the classic scheme tasks; an episode's score is from 0 to 1.
    range: [-5.0, 10.0]
    oracle_tolerance: 0.0
    floor_margin: 0.1
  resources:
    cpu: 2.0
    memory_mb: 1024
    disk_mb: 2048
    episode_timeout_s: 120.0
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
  types:
    tags: [customer-service, multi-turn]
