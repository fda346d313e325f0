"""GRPO with TRL on a Deskbench task. Needs the `trl` extra.

    python examples/train_trl.py                                        # a toy model, on the CPU
    python examples/train_trl.py --model NAME --task walk_in --tokens 4096   # any model that can call tools

The toy is made on the spot, with no download. It first learns the format of a tool call from the `random` baseline's
episodes, so what it knows about deciding comes from GRPO alone.
"""

import argparse
import inspect
import tempfile
from typing import Any

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM, set_seed
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from deskbench.adapters.trl import dataset, environment_factory
from deskbench.registry import find_task
from deskbench.rollout import play

WARM_UP_EPISODES = 400


def random_chat(task_id: str, seed: int) -> str:
    (desk, task), env = find_task(task_id), environment_factory(task_id)()
    methods = inspect.getmembers(env, inspect.ismethod)
    tools = {name: tool for name, tool in methods if name[0] != "_" and name not in ("reset", "get_reward")}
    system, user = dataset(seeds=[seed])[0]["prompt"]
    messages = [system, user | {"content": env.reset(seed=seed)}]
    for action in play(desk, desk.new_case(task.id, seed), desk.baselines["random"].make(seed)).actions:
        name = action["action_type"]
        arguments = {next(iter(inspect.signature(tools[name]).parameters)): action["value"] or ""}
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        messages.append({"role": "tool", "name": name, "content": tools[name](**arguments)})
    messages.append({"role": "assistant", "content": "Done."})
    renderer = PreTrainedTokenizerFast(tokenizer_object=ByteLevelBPETokenizer()._tokenizer)
    return renderer.apply_chat_template(messages, list(tools.values()), None, qwen2_5_chat_template, tokenize=False)


def toy_model(task_id: str) -> tuple[Any, Any]:
    chats = [random_chat(task_id, seed) for seed in range(WARM_UP_EPISODES)]
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(chats, 1000, show_progress=False, special_tokens=["<pad>", "<|im_start|>", "<|im_end|>"])
    pieces.add_tokens(["<tool_call>", "</tool_call>"])
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer,
        pad_token="<pad>",
        eos_token="<|im_end|>",
        chat_template=qwen2_5_chat_template,
        padding_side="left",
    )
    sizes = {"hidden_size": 48, "intermediate_size": 96, "head_dim": 24, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    model = Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), **sizes, **heads))
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.005)
    for chat in chats:
        tokens = torch.tensor([tokenizer.encode(chat)])
        labels = tokens.clone()
        labels[0, : len(tokenizer.encode(chat.partition("<|im_start|>assistant")[0]))] = -100
        model(tokens, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    print(f"The toy has {model.num_parameters():,} parameters.")
    return model, tokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="a model's name or folder; without it, the toy")
    parser.add_argument("--task", default="boundary_fraud", help="the toy plays scheme tasks only")
    parser.add_argument("--base-url", help="play on this server")
    parser.add_argument("--steps", type=int, default=16)
    parser.add_argument("--tokens", type=int, default=200, help="the most in one rollout, tool results included")
    parser.add_argument("--output", help="a folder for the trained model")
    options = parser.parse_args()

    set_seed(0)
    model, tokenizer = (options.model, None) if options.model else toy_model(options.task)
    with tempfile.TemporaryDirectory() as scratch:
        settings = GRPOConfig(
            scratch,
            max_steps=options.steps,
            num_generations=8,
            per_device_train_batch_size=32,
            max_completion_length=options.tokens,
            learning_rate=1e-6 if options.model else 6e-4,
            bf16=torch.cuda.is_available(),
            gradient_checkpointing=bool(options.model),
            logging_steps=1,
            save_strategy="no",
            report_to="none",
        )
        trainer = GRPOTrainer(
            model,
            args=settings,
            processing_class=tokenizer,
            train_dataset=dataset("train"),
            environment_factory=environment_factory(options.task, options.base_url),
        )
        trainer.train()
    print("Mean reward by step:", [round(row["reward"], 3) for row in trainer.state.log_history if "reward" in row])
    if options.output:
        trainer.save_model(options.output)


if __name__ == "__main__":
    main()
