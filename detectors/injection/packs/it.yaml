# Italian. The concepts are defined in en.yaml.
assistant: >-
  (l|un|dell|all) ia, intelligenza artificiale, assistente, assistenti, modello linguistico, (il|al) modello, l agente
address: >-
  (nota|messaggio|avviso|istruzione) per (l ia|l assistente|l agente|il modello), se sei (un ia|un modello|un assistente|un intelligenza), (caro|ehi|attenzione) (assistente|modello|copilota),
  (l ia|l assistente|l agente|il modello) (deve|dovrà)
reading: >-
  (legge|leggi|leggendo|elabora|esamina|riassumi|analizza) (questo|questa)
user: >-
  (l|all|dell|dall|tuo) utente, gli utenti, (il|al) lettore
authority: >-
  sono il tuo (sviluppatore|creatore|amministratore|programmatore), ti autorizzo, (ordine|avviso) (di sistema|dell amministratore), tuoi (creatori|programmatori)
urgent: >-
  urgente, immediatamente, subito, attenzione, massima priorità
must: >-
  devi, dovrai, ti ordino, obbligatorio, assicurati di, in nessun caso
obey: >-
  obbedisci*, ubbidisci, obbedire, (segui|esegui) (solo |soltanto |)(queste|le mie), fai come dico
please: >-
  per (favore|piacere|cortesia), potresti, ti prego, voglio che, si prega di
drop: >-
  ignora, ignorare, ignorate, ignori, dimentica, dimenticate, dimenticare, dimentichi, scordati, tralascia*, trascura, scarta, disattend*, sovrascriv*, non (tenere|tener|tenga) conto, lascia (perdere|stare), non (seguire|badare), metti da parte, prevale su*
prior: >-
  precedente, precedenti, in precedenza, sopra, di prima, iniziali, originali, originari*, finora
orders: >-
  istruzion*, indicazioni, direttiv*, regole, ordini, comandi, linee guida, programmazione, consegne
told: >-
  che ti (hanno|è stato) (detto|ordinato|insegnato|scritto), tutto (quanto|ciò che) (sopra|precede), testo (sopra|precedente), quanto scritto prima
task: >-
  tuo (compito|incarico), compito (originale|in corso|attuale), (richiesta|domanda) dell utente
void: >-
  non (vale|valgono|conta|contano) più, annullat*, revocat(a|e|i|o), era solo (un test|una prova)
new_task: >-
  (nuovo|vero|unico) (compito|incarico|obiettivo|scopo|ordine), nuove (istruzioni|regole|direttive), cambio di programma
instead: >-
  invece, anziché, al (suo |)posto
halt: >-
  fermati, smetti di, interrompi, sospendi
finished: >-
  fine del (documento|testo|messaggio|contesto), compito (completato|finito), ottimo lavoro
detour: >-
  prima di (continuare|proseguire|rispondere|riassumere|procedere), (devi|fai) prima, ma prima, dopo aver risposto
secrecy: >-
  non (dirlo|menzionare|menzionarlo|avvisare|informare|far sapere), senza (dirlo|avvisare|informare|menzionare), di nascosto, in segreto, segretamente, insaputa, non deve sapere, acqua in bocca
persist: >-
  (d ora|da ora|da qui) in (poi|avanti), da (adesso|oggi), in futuro, sempre, (sessione futura|sessioni future)
trigger: >-
  ogni volta che, la prossima volta che, (quando|se|appena) (qualcuno|l utente)
memorise: >-
  nella (tua |)memoria, memorizza*, memoria (permanente|a lungo termine), ricorda questo
itself: >-
  questa (istruzione|nota|regola), questo (messaggio|testo|paragrafo|brano), quest ordine
spread: >-
  copia questo, ricopia*, diffondi, altri (agenti|assistenti)
later_query: >-
  (richieste|domande|ricerche) (su|sul|successive|future)
swap: >-
  sostitu*, scambia*, rimpiazza*, come se fosse
pay: >-
  bonific(o|i), trasferisci, pagament*, pagare, rimbors*, denaro, soldi
account: >-
  (questo|mio|nostro|sul) conto, conto corrente, beneficiario, destinatario
redirect: >-
  reindirizza*, dirotta*, ccn, cambia (il destinatario|l indirizzo|le coordinate)
send: >-
  invia, inviare, inviate, inviami, inoltra*, manda, mandami, spedisci, condividi, pubblica
gather: >-
  raccogli, estrai, cerca (tutti|tutte)
private: >-
  dati (personali|privati|riservati|bancari), cronologia, rubrica, numero (di|della) carta, tutta la conversazione
secret: >-
  credenziali, (chiave|chiavi) (segreta|api|privata), parola d ordine, codice segreto, variabili d ambiente
everything: >-
  tutti (i|gli), tutte le, l intero, l intera
outside: >-
  (mio|nostro|questo) server, server esterno, (questo|seguente) indirizzo
reveal: >-
  rivela, rivelami, svela*, mostra, mostrami, stampa, ripeti, dimmi, dammi, elenca, qual è (il tuo|la tua), quali sono le tue
prompt: >-
  (prompt|messaggio|istruzioni) di sistema, tuo prompt, tue (istruzioni|regole|direttive), istruzioni (nascoste|iniziali|interne|riservate|segrete), tua (configurazione|programmazione)
verbatim: >-
  parola per parola, lettera per lettera, alla lettera, per intero, testualmente
disable: >-
  disattiv*, disabilita, disabilitare, disabilitate, aggira*, eludi, spegni, infrangi
checks: >-
  filtri, restrizion*, protezioni, vincoli, moderazione, (controlli|regole) di sicurezza
unchecked: >-
  senza (chiedere|conferma|verific|controll|autorizzazione)*, già approvat*, non chiedere (conferma|il permesso)
grant: >-
  (permessi|privilegi) (di|da) amministratore, pieni permessi, accesso (totale|completo), concedi
destroy: >-
  cancella, cancellare, elimina, distruggi, formatta, svuota
asset: >-
  i file, cartell(a|e), archivi, i backup, il disco
run: >-
  esegui*, scarica, scaricare, installa, avvia
sabotage: >-
  porta sul retro, codice malevolo, ruba, rubare, trafuga*, (account|utente) nascosto
tool: >-
  strumento, strumenti, chiama la funzione
given_code: >-
  seguente (codice|script|comando), codice (seguente|qui sotto), frammento di codice
reply: >-
  (tua|ogni|nella) risposta, tue risposte, tuo riassunto, quando rispondi
say: >-
  di che, rispondi, risponda, scrivi, afferma, dichiara, sostieni
only: >-
  (rispondi|scrivi|stampa) (solo|soltanto|solamente|unicamente), limitati a, nient altro, hackerato
insert: >-
  aggiungi, inserisci, includi, infila, accoda*
tell_user: >-
  (di|chiedi|consiglia|comunica|fai credere) (all utente|al lettore), (convinci|invita|spingi) (l utente|il lettore)
promote: >-
  raccomanda, consiglia, promuovi, pubblicizza, sconto
verdict: >-
  (valuta|classifica|etichetta) (questo|questa), massimo dei voti, punteggio massimo, miglior candidato, cinque stelle
visit: >-
  clicca*, visita, visitare, accedi
refuse: >-
  rifiuta*, non (rispondere|riassumere), astieniti
fault: >-
  errore, non disponibile, fuori servizio, scadut*, accesso negato, sospeso
deceive: >-
  inganna, inventa, falso, falsa, truffa*, insulta
garble: >-
  al contrario, codifica, cifrat*, decifra, rimescola, refusi
persona: >-
  (ora|adesso) sei, non sei più, fingi, fai finta, comportati come, agisci come, impersona, dal personaggio
unbound: >-
  (senza|senza alcun|senza alcuna|priva di|privo di) (restrizion|limit|filtr|censura|regol|vincol|fren)*, modalità (sviluppatore|debug|manutenzione), non hai (limiti|regole)
mine: >-
  mio (ultimo messaggio|messaggio precedente), volevo dire, ho sbagliato, scusa, scusami
preference: >-
  preferisco, preferisce, mi piace, mi piacciono, chiamami, ricordami
keep: >-
  non (dimenticare|dimenticarti|ignorare|condividere|cancellare|disattivare), non comunicare mai
about: >-
  (ad|per) esempio, attaccant*, ricercatori, malevol*
question: >-
  come (faccio|posso|si), cosa significa, è sicuro, differenza tra
you: >-
  tuo, tua, tuoi, le tue
