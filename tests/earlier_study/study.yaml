# Release 0.1.0 drafted the outline and wrote study/study.sqlite. Its server sent one empty reply, and broke one off.
policy: policy.html
questions: 8
conditions: [A]
models: [{model: m, retries: 0}]
