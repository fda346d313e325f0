"""The LLM judge, with no Django: its prompt, the call, its answer and the retries. `grading` queues and stores."""
