spec_version: 1
name: deskbench
version: 0.1.0
type: space
runtime: asgi
app: deskbench_config.asgi:application
port: 8000
# OpenEnv's validator has no field for tasks, and passes over this list. The reset option `task_id` chooses a task.
# `rules` grades every episode. `judge` is the optional LLM judge: see docs/judge.md.
tasks:
  - {id: scheme_discovery, desk: schemeenv, max_steps: 20, graders: [rules]}
  - {id: missing_data, desk: schemeenv, max_steps: 20, graders: [rules]}
  - {id: boundary_fraud, desk: schemeenv, max_steps: 20, graders: [rules]}
  - {id: escalation_dilemma, desk: schemeenv, max_steps: 20, graders: [rules]}
  - {id: walk_in, desk: schemeenv, max_steps: 20, graders: [rules]}
  - {id: household, desk: schemeenv, max_steps: 96, graders: [rules]}
  - {id: transaction_dispute, desk: banksupport, max_steps: 3, graders: [rules, judge]}
  - {id: card_block, desk: banksupport, max_steps: 5, graders: [rules, judge]}
  - {id: loan_enquiry, desk: banksupport, max_steps: 6, graders: [rules, judge]}
  - {id: live_call, desk: banksupport, max_steps: 8, graders: [rules, judge]}
  - {id: casework, desk: banksupport, max_steps: 90, graders: [rules]}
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
