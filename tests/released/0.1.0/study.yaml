policy: demo
questions: 7
conditions: [A]
models: [{name: scripted, python: "pinned:answer"}]
