"""The suite benchmark's cases, in pydantic-evals."""

import sys

from openai import AsyncOpenAI
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Contains

url, size, system = sys.argv[1:]
client = AsyncOpenAI(base_url=url, api_key="unused")


async def ask(question: str) -> str:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    return (await client.chat.completions.create(model="m", messages=messages)).choices[0].message.content


cases = [Case(name=f"case {n}", inputs=f"Can I return order A-{1000 + n}?") for n in range(int(size))]
report = Dataset(name="bot", cases=cases, evaluators=[Contains("30 days")]).evaluate_sync(
    ask, max_concurrency=32, progress=False
)
assert (len(report.cases), report.averages().assertions) == (int(size), 1)
