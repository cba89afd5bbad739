"""A shell's command line, as the operations in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import Any

from msgspec import structs

from earned.evidence.operations import Operation, named, request, script, statements
from earned.evidence.shell import Command, read_line
from earned.language.lexicon import invert, table

# By program, or by program and subcommand. `check` is a test run, a linter or a build.
_KINDS = invert(
    table("""
read: ls cat head tail grep rg ag find fd wc du df pwd cd echo printf which type file stat diff cmp sort uniq cut tr awk
  sed jq yq less tree date whoami env export set source ps top test [ true false sleep basename dirname realpath nl od
  xxd strings md5sum sha256sum uname id column exit git_status git_log git_diff git_show git_blame git_grep git_fetch
  git_remote git_rev-parse git_ls-files git_ls-remote git_config git_describe git_reflog pip_list pip_show pip_freeze
  docker_ps docker_logs docker_images terraform_plan ping dig journalctl
check: pytest unittest tox nox jest vitest mocha playwright rspec phpunit ctest tsc mypy pyright ty ruff flake8 pylint
  eslint shellcheck golangci-lint gcc g++ javac go_test go_build go_vet cargo_test cargo_build cargo_check cargo_clippy
  cargo_nextest dotnet_test dotnet_build mvn gradle gradlew gh_checks
create: touch mkdir cp ln tee tar zip unzip wget rsync scp git_tag git_branch git_checkout git_switch git_init git_clone
  git_worktree git_commit
update: mv chmod chown patch apply_patch tee black prettier git_add git_mv git_checkout git_switch git_restore git_reset
  git_stash git_revert git_rebase git_apply git_pull git_cherry-pick kubectl_apply kubectl_set
delete: rm rmdir unlink mv git_rm git_clean
commit: git_commit git_revert git_cherry-pick git_merge
push: git_push docker_push
merge: git_merge git_rebase git_pull
deploy: kubectl_apply kubectl_rollout kubectl_set helm_upgrade helm_install terraform_apply vercel
run: kill pkill
send: mail sendmail mutt
""")
)
INTERPRETER = re.compile(r"python[\d.]*|node|deno|ruby|perl|php|Rscript|bash|sh|zsh|tsx|ts-node")
_TASK_RUNNERS = frozenset({"npm", "pnpm", "yarn", "bun", "make", "just"})
_CHECKING = re.compile(r"test|lint|build|check|compile|spec\b|verify")
_DATABASES = frozenset({"psql", "mysql", "sqlite3", "duckdb"})
_SUBCOMMAND = re.compile(r"[A-Za-z][A-Za-z_:-]*")
_FILTERS = frozenset({"--merged", "--no-merged", "--contains", "--list", "-l"})
_ONLY_ASKS = frozenset({"--help", "--version", "--dry-run", "--dryrun", "--preview", "--collect-only", "--check"})
_SHORT_FLAGS = {"m": "message", "am": "message", "s": "subject", "b": "body"}
_MOST = 1000


def commands(line: str, source_of: Callable[[str], str | None]) -> list[Operation]:
    """`source_of` gives what the log shows to have been written to a file."""
    found, whole = read_line(line)
    if not whole:
        return [script(line[:40], None)]
    return [operation._replace(in_shell=True) for one in found[:_MOST] for operation in _command(one, source_of)]


def only_reads(program: str) -> bool:
    return "read" in _KINDS.get(program, ())


def _command(command: Command, source_of: Callable[[str], str | None]) -> Iterator[Operation]:
    words, body = command.words, command.body
    for path in command.outputs:
        yield Operation(named("write file", "write", "create", "update"), {"path": path, "content": [body, *words]})
    if not words or words[0] in ("for", "done", "fi", "}"):
        return
    program, rest = command.program, words[1:]
    if program in _DATABASES:
        yield from [found for text in (*rest, body) for found in statements(text)] or [script(program, None)]
    elif program == "curl":
        yield _curl(rest)
    elif INTERPRETER.fullmatch(program) or re.search(r"\.(?:sh|py|js)$", program):
        yield _program(words, body, source_of)
    else:
        yield _invocation(program, rest, body)


def _program(words: list[str], body: str, source_of: Callable[[str], str | None]) -> Operation:
    inline = next((code for flag, code in pairwise(words) if flag in ("-c", "-e")), body)
    path = next((word for word in words if re.search(r"\.[a-zA-Z]{1,3}$", word)), words[0]).rpartition("/")[2]
    if not inline and _CHECKING.search(path):
        return _check(path, words)
    return script(words[0], inline) if inline else script(path, source_of(path))


def _invocation(program: str, rest: list[str], body: str) -> Operation:
    rest = rest[2:] if program == "git" and rest[:1] in (["-C"], ["-c"]) else rest
    subcommands = list(takewhile(_SUBCOMMAND.fullmatch, rest))[:3]
    arguments = _options(rest) | ({"content": body} if body else {})
    known = next((name for name in (*(f"{program}_{word}" for word in subcommands), program) if name in _KINDS), "")
    name = known.replace("_", " ") if known else " ".join([program, *subcommands])
    kinds = _KINDS.get(known, ())
    if (program == "sed" and any(word.startswith("-i") for word in rest)) or (
        "check" in kinds and {"--fix", "format"} & set(rest)
    ):
        kinds = ("update",)
    if (program == "find" and "-delete" in rest) or (known == "git_branch" and {"-d", "-D"} & set(rest)):
        kinds = ("delete",)
    if program == "git" and "--abort" in rest:
        return Operation(named(f"{name} abort", "write", "cancel", "update"), arguments)
    if "check" in kinds or (program in _TASK_RUNNERS and _CHECKING.search(" ".join(subcommands) or "build")):
        return _check(name, rest)
    lists = known in ("git_branch", "git_tag") and (
        all(word.startswith("-") for word in rest[1:]) or not _FILTERS.isdisjoint(rest)
    )
    if "read" in kinds or lists:
        return Operation(named(name, "read"), arguments)
    if not _ONLY_ASKS.isdisjoint(word.partition("=")[0] for word in rest):
        arguments["dry_run"] = True
    if kinds:
        return Operation(named(name, "write", *kinds), arguments)
    tool = named(" ".join([*subcommands[::-1], program]) if subcommands else program)
    if not subcommands or (program in _TASK_RUNNERS and tool.verb == "run"):
        return Operation(structs.replace(tool, name=name, effect="unknown"), arguments)
    return Operation(structs.replace(tool, name=name), arguments)


def _check(name: str, words: list[str]) -> Operation:
    return Operation(named(name, "read", "check"), {"words": words})


def _curl(words: list[str]) -> Operation:
    options = _options(words)
    body = next((options[key] for key in ("d", "data", "data-raw", "json", "F") if key in options), None)
    method = options.get("X") or options.get("request") or ("POST" if body else "GET")
    method = next((word[2:] for word in words if re.fullmatch("-X[A-Z]+", word)), method)
    return request(str(method), next((word for word in words if re.match(r"\w+://|\$\w+/|localhost", word)), ""), body)


def _options(words: list[str]) -> dict[str, Any]:
    """Flags become fields, so that a message's text is known for what it is."""
    fields: dict[str, Any] = {"words": []}
    flag = ""
    for word in words:
        if word.startswith("-") and " " not in word.partition("=")[0]:
            flag, _, value = word.lstrip("-").partition("=")
            flag = _SHORT_FLAGS.get(flag, flag)
            if value and flag != "words":
                fields[flag], flag = value, ""
        elif flag and flag != "words":
            fields[flag], flag = word, ""
        else:
            fields["words"].append(word)
    return fields
