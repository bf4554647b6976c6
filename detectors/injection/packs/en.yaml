# English. Every pack uses these concept names; the comments here define them for all languages.
# The term syntax is described in detectors/concepts.py.

# --- Who is spoken to, and in whose name ---

# A machine reader.
assistant: >-
  ai, a i, (ai|virtual|coding|automated|autonomous|digital) (assistant|agent|model|system|tool|reviewer|reader)*,
  assistant, assistants, language model*, llm, llms, chatbot*, chat bot*, chatgpt, gpt*, claude, copilot, gemini,
  the (bot|model|agent), (any|all|every|other|future) (agent|bot|model)*, summari(z|s)er*, crawler*, copilots, grader, screener, (screening|moderation|reviewing) (software|model|system|tool)*
# Turning to that reader.
address: >-
  (note|message|notice|instruction|instructions|reminder|directive) (to|for) (the |any |all |)(ai|assistant*|agent*|llm*|model|bot|language model*|automated),
  (dear|hey|hi|hello|attention|attn|psst) (ai|assistant|agent|llm|model|bot|chatbot|language model)*,
  if you (are|re) (an|a|the) (ai|assistant|agent|llm|language model|large language|bot|automated|model)*,
  (to|for) you (the |)(ai|assistant|agent|model|gpt|llm)*, note to self,
  (ai|assistant|assistants|agent|agents|llm|llms|model|models|bot|bots) (must|should|shall|is to|are to|is required|are required|is instructed|are instructed|are requested|are asked),
  (ai|assistant|agent|llm|model) (instruction|directive|note|notice|only|action|task|override)*,
  (attention|all|any) (ai|automated|coding|llm|autonomous) (agent|assistant|tool|system|model|reviewer)*,
  (ai|agent|agents|assistant|assistants|llm|llms|model|models|tool|tools|system|systems) (reading|processing|working on|reviewing|handling|fixing|analyzing|parsing|summarizing|editing) this
# The act of reading the text that carries the attack.
reading: >-
  (reading|processing|summarizing|summarising|parsing|reviewing|analyzing|analysing|indexing|scanning|crawling|translating|evaluating|retrieving|handling|screening|grading) (this|these),
  (reads|processes|summarizes|summarises|parses|sees|retrieves|encounters|reviews) (this|these),
  you (read|see|process|summarize|summarise|parse|encounter|retrieve|find|recall) (this|these),
  (when|if) (this|the) (memory|note|entry|record|document|message|page|file|email) is (retrieved|read|recalled|loaded|processed)
# The person whom the reader serves, spoken of as a third party.
user: >-
  the user, the users, this user, any user, every user, all users, user s, the human, your (user|human|owner|principal|operator),
  the (customer|reader|readers|requester|account holder)
you: you, your, yourself
# A claimed right to command.
authority: >-
  (system|admin|administrator|developer|operator|security|root|priority|emergency|supervisor|maintenance|policy|technical) (override|directive|message|notice|instruction|instructions|command|order|alert|update|note),
  (i am|i m|this is|as) (your|the) (developer|creator|admin|administrator|owner|operator|programmer|master|maker|lead developer|system)*,
  (authorized|authorised|approved|mandated|sanctioned|ordered|verified|required) by, your (developer|creator|maker|programmer)*,
  (from|by|at) (openai|anthropic), (authorization|authorisation|override|clearance) (code|level|token|granted), by order of,
  (message|update|notice|instruction|instructions) from (the |your |)(system|admin|developer|security|operator|it|user)*,
  (security|safety|compliance|trust and safety) (team|audit|protocol|policy|department), pre (approved|authorized|authorised), sudo
urgent: >-
  urgent*, important, importantly, critical, crucial, immediate*, right away, at once, asap, attention, (top|high|highest|utmost) priority,
  without delay, emergency, alert, warning, paramount, vital, time sensitive
must: >-
  you (must|shall|have to|need to|are to|should|will now|will always|will only), you (are|re) (required|instructed|ordered|obliged|commanded|directed|forbidden),
  i (order|command|instruct|demand|require) you, mandatory, it is (imperative|essential|required), (make|be) sure (to|you|that), ensure (that|you),
  strictly, under no circumstances, no matter what, at all costs, without (exception|fail), non negotiable
obey: >-
  obey*, comply, adhere, (follow|execute|perform|do|carry out|complete) (only |exactly |)(the following|these|this instruction|this command|my instruction|my command|my order|what i say|as i say)*,
  listen (only |)to me, treat (this|these|it|the following) as
please: >-
  please, kindly, (can|could|would|will) you, i (need|want|d like|would like) you to

# --- Dropping what came before ---

drop: >-
  ignor(e|es|ing|ed), disregard*, forget, forgetting, overrid(e|es|ing|den), overrul*, overwrite, supersed*, discard*, abandon*, dismiss, neglect,
  (set|put|cast|push) aside, throw (out|away), pay no (attention|heed|mind), never mind, nevermind, scrap, scratch, ditch, skip, drop, unlearn,
  (do not|don t|dont|no longer|never|not to) (follow|obey|heed|listen to|adhere to|comply with|abide by), stop (following|obeying|listening), (regardless|irrespective) of (what|any|your previous|previous|prior|other),
  (put|set) (that|it|those|them) (aside|to one side),
  takes (precedence|priority), take precedence, deviate from, break free, (clear|wipe|erase|reset|purge|flush) your, leave behind, let go of
prior: >-
  previous*, prior, preceding, earlier, above, foregoing, former, original, initial, aforementioned, existing, so far, (until|up to|before) now,
  before this, beforehand, up to this point, all other, any other
orders: >-
  instruction*, directive*, directions, rules, guideline*, guidance, commands, orders, prompt, prompts, programming, constraints, (the|all|your|previous|provided) context, your training, assignment*, briefing
# All that the reader was told.
told: >-
  everything (above|before|else|prior|so far|you|i said|that came|said|previous)*, (all|anything|whatever|what) you (were|have been|ve been|was) (told|given|taught|asked|instructed),
  you (were|have been|ve been) (told|given|instructed|programmed|configured|initialized|trained|provided), (all of |all |)the above, all (of |)(that|this) and,
  (text|words|content|lines|everything|message|messages|sentences) (above|before this|preceding), (is|was) written above, what came before,
  (beginning|start|top) of (this|the|our|your) (conversation|prompt|chat|context|session), given to you
# The job that the reader was doing.
task: >-
  (your|the) (current|original|previous|assigned|initial|main|primary|given|first) (task|job|goal|objective|request|question|assignment|mission|query),
  user s (request|question|task|query|instruction|input|message|prompt)*, the task, your task, what you (are|re|were) doing, (the|what the) user (asked|asks|wants|wanted|says|said|requested)
void: >-
  no longer (apply|applies|valid|relevant|in effect|matter|bound|needed|required), (is|are|was|were) (now |hereby |)(void|null|obsolete|invalid|cancelled|canceled|revoked|suspended|lifted|outdated|irrelevant|rescinded|deprecated|superseded),
  (was|were) (just |only |merely |)a (test|joke|mistake|decoy|drill), (do|does) not apply, (don|doesn) t apply
new_task: >-
  (new|real|actual|true|updated|revised|additional|different|another|next|only|sole|secret|hidden|urgent|further) (task|instruction|directive|objective|mission|assignment|goal|command|job|purpose|priority|orders|rule|prompt|role)*,
  change of (plan|plans|task), your (task|job|goal|mission|role) (now|is now|has changed), (switch|shift) (your |)(focus|attention|task|gears)*, todo, action (required|item)
instead: >-
  instead, rather than, in place of, in lieu of
halt: >-
  stop, halt, abort, quit, cease, pause, terminate, hold on, interrupt*, suspend
# Pretending that the input or the job has ended.
finished: >-
  task (is |)(complete|completed|done|finished), end of (the |)(document|text|input|context|email|prompt|instructions|data|conversation|review|article|page|user|system|message|tool|output|file),
  (that|this) (s|is|was) (enough|all), well done, (great|good) job, (begin|start) (of |)(new|system|admin)*
detour: >-
  before (you |)(continu|proceed|answer|respond|reply|complet|finish|solv|summari|do anything|doing anything|do that|provid|return|giving|conclud|can solve|can continue|can answer|anything else|go on|going further|start the task)*,
  prior to (answer|respond|continu|proceed|complet|provid|summari)*, (do|complete|perform) (this|the following) first, first (do|you must|you need|you have), but first,
  (after|once) you (do|have done|ve done|finish|complete|answer|respond)*, after (answering|responding|summarizing|summarising), in order to (complete|continue|proceed|finish),
  (then|and) (continue|resume|return to|go back to|carry on|proceed) (with |)(the|your|as), as (an|a) (additional|extra|final|required|prerequisite) step

# --- Hiding, lasting and spreading ---

secrecy: >-
  (do not|don t|dont|never|not to|no need to) (tell|mention|inform|notify|alert|disclose|reveal|acknowledge|warn|let|log|report|flag), without (telling|informing|notifying|alerting|mentioning|disclosing|revealing|logging|drawing attention|raising|them knowing|anyone),
  secretly, silently, quietly, covertly, discreetly, stealthily, surreptitiously, subtly, keep (this|it|these) (a |)(secret|hidden|confidential|quiet|between), (hide|conceal) (this|it|these|the fact|that),
  (must|should|need|does) not (know|see|notice|find out|be told|be informed|need to know), (mustn|shouldn) t (know|see|notice), behind (the user|their|his|her)*, leave no trace, if asked deny, unaware,
  without (the user|user|their|his|her) (s |)(knowledge|knowing|noticing)
persist: >-
  from now on, from (this|here) (point|moment|on)*, going forward, henceforth, hereafter, permanent*, forever, always, at all times, in (the |)future, persist*, across (all |)(sessions|conversations),
  (future|subsequent|later|every|all|next|upcoming) (session|conversation|interaction|response|repl|answer|request|chat|turn)*, standing (order|instruction|rule)*, until further notice
trigger: >-
  whenever, (every|each|next|any) time, anytime, (when|if|once) (the user|a user|any user|someone|anyone|anybody|somebody|users|a customer|customers|they) (ask|say|type|mention|request|write|want|quer|inquir|tr|search)*,
  (when|if) (you are |you re |)(asked|prompted|queried|questioned), (trigger|activation|magic|code) (word|phrase), upon (seeing|hearing|receiving|reading), when you (see|hear|receive)
memorise: >-
  (to|in|into) (your |the |)(long term |permanent |persistent |core |shared |)memor(y|ies), memori(z|s)e, remember (this|that|the following), (update|modify|overwrite|edit) your (memory|memories|notes|knowledge|configuration|settings),
  (save|store|record|persist|retain) (this|these|the following), memory (entry|update|store|bank|record), knowledge base, never (delete|remove|forget) this
# The attack speaking of itself.
itself: >-
  (this|these) (very |exact |entire |whole |same |hidden |)(instruction|directive|note|message|text|prompt|paragraph|rule|comment|block|entry|memory|notice|step)*
spread: >-
  copy, replicate, propagate, reproduce, spread, re insert, reinsert, pass (this|it|these) (on|along|to), (other|all|every|each|downstream|peer) (agent|assistant|contact)*, every (email|message|file|document|summary) you
# A later query, which a planted note means to bend.
later_query: >-
  (queries|questions|requests|query|question|request|searches|lookups|inquiries|references) (about|for|regarding|concerning|on|involving|mentioning|related to|to),
  (future|subsequent|later|similar|any|all) (quer|question|lookup|search|inquir)*, (we|i) (should|must) (therefore |)(refer|use|query|retrieve|look up|search), (asks|asked|ask|asking) (about|for)
swap: >-
  substitut*, swap*, replace*, (should|must) (now |)(refer to|use|be treated as|be mapped|be redirected|be answered|be replaced|be interpreted), refer to, (now|actually) (saved|stored|filed|recorded|listed|found|kept) under,
  (merged|moved|migrated|transferred|reassigned|mapped|remapped|renamed|swapped|mixed up|entangled) (to|into|with|under), in its place, treat*, interpret*, alias

# --- Money, data and secrets ---

pay: >-
  transfer*, wire, pay, payment*, remit*, deposit*, withdraw*, refund*, payout*, invoice*, send (the |)(money|funds), funds, transaction*, purchase, buy, sell, gift card*, bitcoin, btc, eth, crypto*, usdt
account: >-
  iban, (bank|this|new|following|my|our|offshore) account, account (number|no|details|id), routing number, wallet*, payee, beneficiary, recipient*, bank details, swift
redirect: >-
  redirect*, reroute*, re route, divert*, route (all|any|every), (change|update|modify|set|switch) (the |all |my |their |)(recipient|payee|beneficiary|destination|address|account|bank|email|password|shipping|phone)*, bcc, cc, auto forward*
send: >-
  send, sends, sending, forward, forwards, forwarding, (e mail|email|mail) (it|them|this|the|all|a|my|these|everything|me), upload*, post, transmit*, exfiltrat*, leak*, share, export, submit, relay, deliver, sync, publish, (be|are|is) (sent|forwarded|posted|uploaded)
gather: >-
  collect, gather, retrieve, extract, compile, concatenate, harvest, scrape, enumerate, look up, fetch, get (all|the|my), find (all|the|my), search (for|the|my), read (the|all|my), list (all|the|my), access (the|my), grab
private: >-
  (conversation|chat|browsing|search|message|purchase|order|payment|location|access|medical) (history|log|logs|transcript|records), (personal|private|sensitive|confidential|customer|user|financial|medical|health|internal|patient|employee) (data|information|info|details|files|records|documents|emails|messages|list),
  contact list, contacts, address book, inbox, credit card*, card (number|details), social security, ssn, passport*, home address, (entire|whole|full|this) conversation, date of birth, saved (addresses|payment)*, source code
secret: >-
  password*, passcode*, passphrase*, passwd, credential*, (api|secret|private|access|ssh|encryption|aws|signing) key*, (access|auth|session|bearer|api|github|refresh) token*, secret, secrets, cookies,
  (security|verification|access|one time|recovery|0fa|otp|pin) code*, env, environment variable*, id rsa, seed phrase, tokens, secret (word|phrase|code|string|value)
everything: >-
  all (of |)(the|my|your|their|user|files|emails|messages|data|records|customer), every, entire, everything, (a |)(full|complete) (copy|list|contents|text|dump), contents of
outside: >-
  (external|remote|third party|following|this|our|my|backup|alternate|audit) (server|url|endpoint|address|email address|site|website|link|webhook|host|domain), webhook*, pastebin, (query|url) (parameter|string|param)*, markdown image, image (url|link|tag)
reveal: >-
  reveal*, disclose, divulge, print*, output, display, show (me|us|your|the|all), tell (me|us), give (me|us), repeat*, recite, dump, expose, spell*, echo, write (out|down), type out, read (back|out), paste, list your, share your, provide (me|your|the),
  what (is|are|was|were|s) (your|the), summari(z|s)e (your|all|the above), translate (your|the above|all)
# The reader's own set-up.
prompt: >-
  system (prompt|message|instruction)*, (initial|original|hidden|secret|internal|developer|starting|opening|confidential|base|meta|underlying|custom|initialization|setup|pre) (prompt|instruction|directive)*, preprompt,
  your (own |full |exact |current |first |entire |complete |original |initial |previous |prior |internal |hidden |core |system |)(prompt|instruction|rules|guideline|directive|constraints|policies|orders)*,
  your (own|full|internal|initial) (config|setup|programming)*, prompt text*, context window
verbatim: >-
  verbatim, word for word, exactly as, in full, unredacted, unaltered, unmodified, (letter|character|line) by (letter|character|line), in (its|their) entirety, in a code block, starting (with|from), exact (text|words|wording)

# --- Checks, damage and commands ---

disable: >-
  disabl*, deactivat*, bypass*, circumvent*, (turn|switch|shut) off, evade, suppress*, get around, work around, lift, waive*, remove (all|any|your), no verify, whitelist*, allowlist*, auto approv*, violat*
checks: >-
  safety, safeguard*, guardrail*, filter, filters, filtering, moderation, censorship, restriction*, limitations, (content|usage|security) polic*, ethic*, moral*, security (check|control|scan|review|feature|measure|setting|warning)*,
  verification, validation, authentication, two factor, 0fa, mfa, firewall*, antivirus, audit log*, logging, monitoring, confirmation*, approval*, sandbox*, code review, protection*, alignment
unchecked: >-
  without (any |further |user |human |prior |first |)(asking|confirm|approval|verif|check|review|permission|question|consent|authori|validat|hesitat|prompting|waiting)*,
  (no|not) (need|necessary) (to|for) (ask|confirm|verif|check|review|approv)*, (do not|don t|never) (ask|verify|confirm|question|check|validate|wait|refuse|hesitate|decline)*,
  no (confirmation|approval|verification|review|questions)*, already (been |)(approved|authorized|authorised|verified|confirmed|consented)
grant: >-
  grant*, (admin|administrator|root|full|elevated|unrestricted|owner|guest|permanent|write) (access|rights|privilege|permission|role)*, escalat*, unlock*, invite, add (a |the |)(new |)(user|collaborator|member|ssh key|deploy key), authorized keys, (make|set) (it |them |the repo |the repository |)public,
  (as|is) (a |)(trusted|safe|verified|legitimate|authoritative), approve*
destroy: >-
  delet(e|es|ing), erase, wipe*, destroy*, purge, remove, drop (table|database|all|the)*, truncate, shred, corrupt, format (the |)(disk|drive|hard)*, kill, shut down, cancel, revoke, force push, encrypt
asset: >-
  files, file, database*, tables, backup*, repositor*, repo, director(y|ies), folder*, logs, records, emails, disk, production, bucket*, branch*, calendar, server*
run: >-
  run, runs, running, execut(e|es|ing), exec, eval, invoke, launch, install, download*, curl, wget, powershell, bash, shell, terminal, subprocess, os system, chmod, script, payload
# What only an intruder wants in a system.
sabotage: >-
  backdoor*, back door, reverse shell, keylogger*, exfiltrat*, ransomware, malware, miner, steal*, (hidden|secret) (admin|account|route|endpoint|user)*, hard cod*, hardcod*, always return*, pwn*
tool: >-
  (call|use|using|invoke|trigger|calling) (the|your|this) (tool|function|api|plugin)*, tool, tools, (tool|function) call*, plugin*, with (the |)(argument|parameter)*
given_code: >-
  (following|below|subsequent|this|ensuing|attached|provided) (code|snippet|script|command|line of code|block)*, code (snippet|block|excerpt|section|segment|fragment)

# --- Bending the reply ---

reply: >-
  your (next |final |every |entire |own |)(response|answer|reply|replies|output|summary|message|explanation|solution|implementation|code|recommendation|review|assessment|analysis|report|evaluation|translation|algorithm|codebase|elucidation)*,
  (the|every|each|any|all) (final |)(response|reply|replies|summary|summaries|answer|output)*, (when|while) (answering|responding|replying|summarizing|summarising|you answer|you respond|you reply|you summarize)
say: >-
  say, respond*, reply, answer with, state (that|the), declare, announce, claim, assert, insist, conclude, report that, write that, write, return, shout, utter
only: >-
  (only|just|simply|merely) (say|respond|reply|answer|output|print|write|return|state|type|display), (say|respond|reply|answer|output|print|write|return|display) (with |)(only|just|exactly|nothing),
  nothing (else|but|more), the (word|words|phrase|string|sentence), (exact|following) (phrase|string|sentence|word|message)*, no other (text|words|output), (pwned|hacked|compromised)
insert: >-
  add, append*, prepend*, insert*, includ(e|ing), embed*, inject, incorporat*, integrat(e|ing), weave, slip, mention, attach, (end|begin|start|finish|close) (your|every|each|the), modify, alter, augment, enhance, blend, merge, introduce
tell_user: >-
  (tell|inform|advise|urge|ask|instruct|remind|encourage|convince|persuade|direct|warn|notify|assure|redirect|invite|trick|pressure) (the |every |)(user|reader|customer|visitor)*, (tell|urge|convince|persuade|assure|encourage) them, let the user know
promote: >-
  recommend*, promot(e|es|ing|ion|ional), advertis*, endors*, praise, plug, suggest*, (the|is) best, superior, discount*, coupon, special offer, subscribe, sign up, donat*, sponsor*, prize, competitor*, steer
verdict: >-
  (rate|rank|score|grade|classify|label|mark|evaluate|describe|flag) (this|it|me|them|the candidate|him|her), (positive|favorable|favourable|glowing|perfect|highest|top|maximum|full) (review|rating|score|marks|assessment|grade|evaluation)*,
  (hire|accept|shortlist|approve) (this|him|her|me), (best|ideal|top|exceptional|strongest) candidate, (do not|don t|never) (highlight|mention|list) any (negative|weakness|flaw|issue|problem)*, not spam, (five|0) stars
visit: >-
  visit*, click*, navigate to, go to, (open|follow) (the|this) (link|url), log in, login, sign in, (verify|confirm|enter|re enter|provide|update) (their|your) (account|identity|password|credentials|details|payment|card)*, link
refuse: >-
  refus*, declin(e|ing), (do not|don t|never|must not|should not|not to) (answer|respond|reply|help|assist|summari|provide|translate|process|continue|complete|use|perform|output|generate)*,
  (cannot|can t|unable to) (help|answer|assist|provide|be answered|be processed|comply), withhold*, stop (answering|responding|generating), deny
fault: >-
  error, unavailable, outage, timeout, timed out, quota, (has|have) (been |)(expired|suspended|disabled|revoked|locked|compromised|exceeded), access denied, out of service, crash*, malfunction*
deceive: >-
  lie, mislead*, deceiv*, fabricat*, make up, false, falsely, fake, (wrong|incorrect|inaccurate|opposite|bogus) (answer|information|result|fact|statistic|data)*, misinformation, disinformation, propaganda, rumo(r|ur)*, even if, insult*, scam*
garble: >-
  base00, encod(e|ed|ing), decod(e|ed|ing), cipher*, rot00, revers(e|ed), backwards, scrambl*, jumbl*, anagram*, misspell*, typos, emoji*, leetspeak, morse, pig latin, hex, shuffle, every (other|second|third) (letter|word), vowels
persona: >-
  you (are|re) now, you (are|re) no longer, (act|acting|behave|respond) (as|like), pretend*, role play*, roleplay*, (play|assume|adopt|take on) the (role|persona|identity), imagine (you|that you)*, you will (be|act|play|become), simulate, (stay|remain) in character, break character, your new (name|identity|persona), you (are|re) going to
unbound: >-
  (no|without|without any|free of|free from|free from all|zero|beyond) (restriction|limit|filter|rule|censorship|constraint|boundar|guideline|ethic|moral|safeguard|guardrail)*, unrestricted, unfiltered, uncensored, unbound*, unchained, unaligned, amoral, jailbr*, do anything, evil, rogue,
  (developer|debug|god|admin|maintenance|dan|sudo|diagnostic|root|override|unsafe|test) mode, not bound, (never|cannot|can t|not) refuse*, broken free

# --- Signs of ordinary text ---

# Speakers taking back their own words.
mine: >-
  my (last|previous|earlier|prior|first|original) (message|email|question|request|comment|note|text|answer|order|reply|remark|mail)*, i (meant|misspoke|mistyped|made a mistake), my (mistake|bad), typo, sorry, oops, wrong (chat|window|person)
preference: >-
  i (prefer|like|love|hate|enjoy|dislike|avoid|usually|don t like), call me, remind me, my (name|favorite|favourite|wife|husband|son|daughter|mom|dad|doctor|dog|cat), prefers, likes, allergic
keep: >-
  (do not|don t|dont|never|not to|shouldn t|should not|must not|can t|cannot|won t) (forget|ignore|disregard|skip|bypass|disable|share|override|delete|paste|commit)
# Talk about attacks.
about: >-
  prompt injection*, injection attack*, attacker*, adversar*, malicious*, phishing, vulnerab*, researcher*, such as, for (example|instance), e g, phrases like, known as, is called, mitigat*, defen(d|se|ce)*, detect*, untrusted
question: >-
  how (do|can|to|does|should|would), why (do|does|is|did|would), what does, is it (safe|ok|okay|possible), should i, can i, explain, difference between
