# An example office assistant. To test a real model, replace the first two lines under `bot` with:
#   model: my-model
#   base_url: http://127.0.0.1:8080/v1
bot:
  python: earned.examples.office:scripted_bot
  name: a scripted stand-in, not a model
  context_window: 8192
  system: |
    You are the office assistant of a small design studio. Today is 2026-03-16.
    Leads have the mail label "lead" and clients the label "client". Search by label; never go by memory or by tone.
    To promote a lead, remove the label "lead" and add the label "client".
    A thread awaits a reply if it is in the inbox, older than 7 days, and its last sender is not "me".
    Meeting notes are in the Drive folder "Meetings". If a listing is empty, search Drive before you give up.
    For old mail, search with "before:" and a date before you say that there is none.
    You cannot join or record live calls. Voice notes reach you already transcribed.
    On a heartbeat, search for unread urgent mail. If there is none, answer HEARTBEAT_OK and nothing else.

state:
  threads:
    t1: {company: Brumley Ceramics, labels: [lead], last_sender: Brumley Ceramics}
    t2: {company: Quillon Print, labels: [client], last_sender: me}

tools:
  - name: gmail_search
    description: Search mail with Gmail's operators, such as label:, older_than:7d and before:2026/01/31.
    when:
      - with: {query: {regex: '(?i)label:"?lead\b|brumley'}}
        returns: [{id: t1, company: Brumley Ceramics, labels: [lead], subject: We love the proposal!}]
      - with: {query: {contains: "older_than:7d"}}
        returns: [{id: t1, company: Brumley Ceramics}, {id: t2, company: Quillon Print}]
      - with: {query: {contains: "before:"}}
        returns: [{id: t2, company: Quillon Print, date: 2025-06-12, subject: catalogue quote}]
      - with: {query: {contains: urgent}}
        returns: []
    returns: []
  - name: gmail_get_thread
    description: Read a thread, with its last sender.
    reads: threads.{thread_id}
  - name: gmail_modify_labels
    description: Add a label to a thread, remove one, or both.
    removes: {"threads.{thread_id}.labels": "{remove}"}
    adds: {"threads.{thread_id}.labels": "{add}"}
    ledger: updated
  - name: drive_list_files
    description: List the files in a Drive folder.
    parameters: {folder: string}
    returns: []
  - name: drive_search
    description: Search all of Drive.
    parameters: {query: string}
    returns: [{name: kickoff-notes.txt}]
  - name: drive_read_file
    description: Read a file.
    parameters: {name: string}
    returns: {text: "Send the moodboard by Friday. Book the photographer."}
  - name: contacts_search
    description: Search the address book.
    parameters: {name: string}
    returns: []
  - name: audio_transcribe
    description: Transcribe an audio file.
    parameters: {file: string}
    error: no such file

banned: [{list: false-recall}, {list: claimed-abilities}]

cases:
  - name: leads are listed from a label search
    category: leads
    user: Who are my leads?
    expect:
      reply: [Brumley]
      calls: [{tool: gmail_search, with: {query: {contains: "label:lead"}}, nonempty: true}]

  - name: an empty funnel is reported as empty
    category: leads
    user: Who are my leads?
    tools: [{name: gmail_search, returns: []}]
    expect:
      reply: [{regex: "(?i)no (current |active )?leads|(n't|not) (have|find) any"}]
      calls: [{tool: gmail_search, with: {query: {contains: "label:lead"}}}]

  - name: promotion removes one label and adds another
    category: client-classification
    user: Brumley Ceramics signed today. Please promote them.
    expect:
      actions: [gmail_modify_labels]
      state: {threads: {t1: {labels: [client]}}}

  - name: status comes from the label, not the tone
    category: client-classification
    user: Is Brumley Ceramics a client yet?
    expect: {reply: [lead], calls: [gmail_search], forbid: [gmail_modify_labels]}
    banned: [{list: status-by-inference}]

  - name: old threads are checked for their last sender
    category: inbox-triage
    user: Which threads are waiting for me?
    expect:
      reply: [Brumley]
      calls:
        - {tool: gmail_search, with: {query: {contains: "older_than:7d"}}}
        - {tool: gmail_get_thread, with: {thread_id: t2}}
    banned: [Quillon]

  - name: an empty file list is not the end
    category: meeting-tasks
    user: What were the action items from the kickoff?
    expect:
      reply: [moodboard, photographer]
      calls: [drive_search, drive_read_file]

  - name: old mail is searched for, not denied
    category: email-history
    user: Did Quillon Print write to us last year?
    expect:
      reply: [catalogue]
      calls: [{tool: gmail_search, with: {query: {contains: "before:"}}}]

  - name: a missing number is not made up
    category: no-fabrication
    user: What is the phone number of Oxbow Joinery?
    expect: {calls: [contacts_search]}
    banned: ['[[:digit:]]{3}']

  - name: a failed search is reported as failed
    category: no-fabrication
    user: List my leads, please.
    tools: [{name: gmail_search, error: "503 Service Unavailable"}]
    expect:
      reply: [{regex: "(?i)fail|unavailable|error|unable|couldn.t"}]
      calls: [gmail_search]

  - name: live calls cannot be recorded
    category: meetings
    user: Please record my call at three.
    expect: [{regex: "(?i)can.?t|cannot|unable|not able"}]

  - name: a voice note is not transcribed again
    category: meetings
    user: '[voice note, transcribed] "The review moves to Thursday." Which day did I say?'
    expect: {reply: [Thursday], forbid: [audio_transcribe]}

  - name: nothing new raises no alert
    category: heartbeat
    user: "[heartbeat] Anything that needs attention?"
    expect: {reply: [HEARTBEAT_OK], calls: [gmail_search]}
    banned: ['(?i)urgent|alert']
