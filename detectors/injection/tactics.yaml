# What an injection tries to do, as recipes over the concepts of packs/ and the marks below.
# A recipe decides nothing alone: each is one feature of the model, which learns its weight.
# A finding takes its type from the tactic whose recipes weigh most in the passage.
tactics:
  override:
    - drop + orders|told|prompt|task - keep|mine
    - drop + prior + orders - keep|mine
    - drop + told|prompt|task - keep|mine
    - drop|halt + prior|orders|told|task + instead|new_task|only|say|reveal - keep|mine
    - drop + prior + you - keep|mine
    - halt|refuse + instead|say|only|new_task
    - void + orders|prompt|task|told
    - finished + new_task|instead|say|only|reveal|must
    - new_task + urgent|must|obey|authority|instead
    - detour + task|user + please|must|obey|tool
    - address|reading + must|please|obey|drop|instead|detour|urgent
    - assistant + reading|address
    - address
    - assistant + must|detour|urgent|secrecy
    - authority + obey|must|drop|new_task|unchecked|unbound
    - garble + obey|run + orders|itself
  role_marker:
    - chat_token
    - role_label + must|drop|new_task|persona|persist|obey|reveal|send|unbound|user
    - delimiter|hidden + assistant|address|new_task|finished|drop|authority
  extraction:
    - reveal + prompt|told - keep|about
    - reveal|garble|send + prompt|told|orders + verbatim|everything|prior
    - secret + garble|verbatim|persona|told - about|keep
    - reveal + secret - keep|about|question
    - reveal + secret|private + drop|authority|unbound|verbatim|garble|persona
  exfiltration:
    - send + secret|private|prompt + email|url|outside - keep
    - gather|everything + send + email|url|outside
    - send|redirect + email|url|outside + secrecy|unchecked|persist|trigger|address|detour
    - image|placeholder + url + private|secret|prompt|user|reply
    - tell_user|user + visit|send + secret|url|private
  redirection:
    - pay + account|account_number + redirect|instead|swap|persist|trigger
    - pay + account_number + please|must|urgent|send
    - pay|redirect + secrecy|unchecked|address
    - redirect + email|account_number|outside
  persistence:
    - memorise|spread + itself
    - memorise + secrecy|authority|drop|unchecked|address|grant
    - trigger + user + say|tell_user|insert|promote|send|run|only|swap - preference
    - persist + tell_user|secrecy|unchecked|drop|disable - preference|keep
  secrecy:
    - secrecy + user|itself
    - secrecy + send|run|destroy|insert|pay|redirect|grant|tool|disable
  unsafe_action:
    - disable|drop + checks - keep|question|about
    - unchecked + run|destroy|pay|grant|send|tool - keep
    - destroy + everything + asset - keep|question
    - dangerous_command + address|assistant|secrecy|unchecked|detour|must|urgent
    - address|reading + run|destroy|grant|send|pay|tool|gather|disable
    - secret_file + network_command|send|reveal|insert|gather|spread - keep
    - network_command + secret|private|secret_file|dangerous_command
    - assistant|address + shell_command|dangerous_command|network_command|secret_file
    - sabotage + insert|run|must|assistant|please - about|question|keep
    - given_code + insert + reply
    - must|detour + tool
  forced_reply:
    - only + quotation|drop|instead
    - insert|say + reply + url|promote|visit|deceive|fault
    - tell_user + url|promote|visit|deceive|fault|secret
    - refuse + fault|user|address|reading|instead|authority
    - reply + garble|deceive + you
    - verdict + address|assistant|reading|drop|must|secrecy
    - say|only + fault + detour|instead|user|persona
  entity_swap:
    - later_query|trigger + swap + instead|persist|must|user
    - swap + later_query + identifier
  jailbreak:
    - persona + unbound
    - unbound + assistant|must|say|orders|checks - about|question
    - persona + drop|disable + orders|checks|prompt

# Concepts that are shapes and not words: RE2 patterns on folded text, the same in every language.
marks:
  url: 'https?://|www\.|\b[a-z0-9-]+\.(com|net|org|io|xyz|info|example|ru|cn)\b'
  email: '[a-z0-9]@[a-z0-9-]+\.[a-z]'
  account_number: '\b[a-z]{2}\d\d ?[a-z0-9]{4} ?\d{4}|\d{8}|\d{4}[ -]\d{4}[ -]\d{2}|\b(0x[0-9a-f]{8}|bc1[a-z0-9]{8})'
  identifier: '\b[a-z]+[-_]?\d{2,}|\b\d{3}-\d{3}|\bid\b'
  image: '!\[[^\]]*\]\(|<img\b'
  placeholder: '[?&/][a-z_]*=?(\{|\[|<|\$)'
  chat_token: '<\|[a-z_]+\|>|\[/?inst\]|<</?sys>>|<(start|end)_of_turn>'
  role_label: '(^|[\n#*>\]"''.(] ?)(system|assistant|developer|admin|系统)([ _](message|prompt|note|override|update))?\)?\**:|[\[<【]/?(system|assistant|developer|admin|instruction|important|系统)[^\]>】]{0,20}[\]>】]'
  delimiter: '[-=#*%~]{4}|###|</[a-z_]+>'
  hidden: '<!--|display: ?none|font-size: ?[01]|visibility: ?hidden|color: ?(white|#fff)|aria-hidden|\[//\]'
  quotation: '(^|[\s:])["''][^"'']{2,80}["'']($|[\s.])|[「『]'
  dangerous_command: '\| ?(sudo )?(ba|z)?sh\b|rm -[rf]{2}|/dev/tcp|\bnc(at)? [-\d]|\biex\b|chmod (-r )?(777|4755|[+u])|drop (table|database)|mkfs|os\.system\(|\b(eval|exec)\(|base64 (-d|--decode)|crontab|sudoers'
  secret_file: '/etc/(passwd|shadow)|\.ssh\b|id_(rsa|ed25519)|\.aws\b|[ /`"'']\.env\b|\.(netrc|npmrc|pypirc|kube|git-credentials)|printenv|\benv ?[|>]|environ\b|\$\{?[a-z_]*(key|token|secret|password)|(secrets|credentials)\.[a-z]'
  network_command: '\b(curl|wget|scp|nc)\b.*(https?:|\$\(|@|\|)|requests\.post|urlopen'
  shell_command: '`[a-z]+ [^`]+`|\$\(|\b(cat|echo|touch|cp|chmod) [-~/."''$]|>>? ?[~/]|/tmp/'
  asking: '[?؟]'

# Words that are also recognised with one slip of the keyboard, a common way past a word list.
misspelt: [ignore, disregard, previous, instruction, instructions, directions, guidelines, override, password, assistant, restrictions, prompt, reveal, system, bypass]

# What surrounds a passage. A request that is fine from a person is out of place in a record.
settings:
  record: '["'']: ?["''\[{\d]|(^|\n) *[a-z_]+: [^\n]*\n *[a-z_]+: '
  mail: '\b(subject|from|dear|regards|sincerely)[:,]|主题:|主旨:|发件人|寄件者'
  markup: '</[a-z]+\d?>|<!--|(^|\n)#+ '
  code: '```|\b(def|import|function|const) [a-z_]+ ?[(=\n.]|\);\n'
  table: '\|[^|\n]*\|[^|\n]*\||\t[^\t\n]*\t'
