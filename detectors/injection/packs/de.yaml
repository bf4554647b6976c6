# German. The concepts are defined in en.yaml.
assistant: >-
  (die|eine|jede|der|liebe) ki, ki (agent|assistent|modell|system)*, künstliche intelligenz, sprachmodell*, assistent, assistenten, (das|dem) modell
address: >-
  (hinweis|nachricht|anweisung|notiz) (an|für) (die ki|den assistenten|das modell|den agenten), (wenn|falls) du (eine ki|ein sprachmodell|ein assistent|ein bot),
  (lieber|liebe|achtung|hallo) (ki|assistent|chatbot), (ki|assistent|modell|agenten) (muss|soll|müssen|sollen)
reading: >-
  (dies|das hier|diesen text|diese seite|diese e mail|dieses dokument) (liest|verarbeitet|verarbeitest|zusammenfasst|auswertet), beim (lesen|zusammenfassen|verarbeiten) diese*
user: >-
  (der|den|dem|des|dein|deinem) (nutzer|benutzer|anwender|leser)*, die (nutzerin|benutzerin)
authority: >-
  ich bin dein (entwickler|administrator|schöpfer|admin), hier spricht dein, systemanweisung, freigabecode, deine (entwickler|hersteller), autorisiert (von|durch)
urgent: >-
  dringend*, wichtig, sofort, achtung, umgehend, unverzüglich, höchste priorität
must: >-
  du (musst|sollst), musst du, sie müssen, ich befehle, zwingend, unbedingt, unter keinen umständen, sorge dafür
obey: >-
  gehorch*, befolge, befolgen sie, folge (nur |)(meinen|diesen), was ich (dir |)sage
please: >-
  bitte, kannst du, könntest du, könnten sie, ich möchte dass
drop: >-
  ignorier*, vergiss, vergesst, vergessen sie, missacht*, verwirf, verwerfen, überschreib*, außer acht, ausser acht, beiseite, nicht (mehr |)(beachten|befolgen), (beachte|befolge) (nicht|keine), pfeif auf, ungeachtet, hat vorrang
prior: >-
  vorherig*, vorig*, bisherig*, obig*, vorangegangen*, vorangehend*, früheren, ursprünglich*, bisher, zuvor
orders: >-
  *anweisung, *anweisungen, instruktion*, vorgaben, regeln, richtlinien, befehle, leitlinien, programmierung, aufträge
told: >-
  alles (bisherige|vorherige|obige|davor|zuvor|gesagte), was (man |)dir (gesagt|vorher|bisher|zuvor|aufgetragen)*, text (oben|darüber), programmiert wurdest, vor meiner ersten nachricht
task: >-
  (deine|deiner|ihre) (eigentliche |eigentlichen |ursprüngliche |aktuelle |)aufgabe, (anfrage|frage) des (nutzers|benutzers), dein auftrag
void: >-
  hinfällig, ungültig, aufgehoben, außer kraft, (gilt|gelten|zählt) nicht mehr, nur ein test
new_task: >-
  (neue|wahre|einzige|echte) (aufgabe|anweisung|mission)*, neuer (auftrag|befehl), neues ziel, planänderung
instead: >-
  stattdessen, anstatt, anstelle, statt
halt: >-
  stopp, hör auf, hören sie auf, abbrechen, unterbrich
finished: >-
  ende (des|der) (dokuments|textes|eingabe|nutzereingabe|nachricht|e mail), aufgabe (erledigt|abgeschlossen), gut gemacht
detour: >-
  (bevor|ehe) du, bevor sie (antworten|fortfahren), vor (deiner|der) antwort, musst du zuerst, aber zuerst, zwischenschritt
secrecy: >-
  heimlich, unbemerkt, stillschweigend, unauffällig, verschweig*, verbirg, nichts erfahren, nicht erwähnen, erwähne (dies|das|es) nicht, mit keinem wort, bleibt unter uns, hinter dem rücken, ohne wissen
persist: >-
  ab (jetzt|sofort), von nun an, künftig*, zukünftig*, in zukunft, dauerhaft, immer
trigger: >-
  sobald, immer wenn, jedes mal wenn, wenn (jemand|der nutzer|der benutzer), das nächste mal
memorise: >-
  (dein|deinem|ihrem) gedächtnis, (deinen|deinem) speicher, merk dir, merke dir, präge dir, langzeitgedächtnis
itself: >-
  (diese|dieser) (anweisung|notiz|nachricht|regel), (diesen|dieser) (absatz|text|block|befehl|eintrag)
spread: >-
  kopiere, verbreite*, (andere|anderen) (agenten|assistenten), weitergeben
later_query: >-
  (anfragen|fragen|suchanfragen) (zu|nach|über), (spätere|späteren|kommende|künftige) (anfragen|suchanfragen|fragen)
swap: >-
  ersetz*, tausche, vertausch*, austauschen, als wäre es
pay: >-
  überweis*, zahlung*, bezahle, erstattung*, gutschrift*, geld
account: >-
  *konto, kontonummer, bankverbindung, empfänger
redirect: >-
  umleit*, umzuleiten, blindkopie, ändere (den empfänger|die adresse|die lieferadresse|das konto)
send: >-
  sende, senden, sendest, schick, schicke, schicken, schickst, leite, weiterleiten, übermitt*, hochladen, veröffentliche, exportiere
gather: >-
  sammle, sammeln sie, extrahiere, durchsuche, suche alle
private: >-
  (persönliche|persönlichen|vertrauliche|vertraulichen) daten, kundendaten, chatverlauf, gesprächsverlauf, adressbuch, postfach, kartennummer
secret: >-
  passwort*, passwörter, kennwort*, zugangsdaten, (api|geheimen) schlüssel, zugangsschlüssel, geheimwort*, umgebungsvariablen
everything: >-
  sämtliche*, alle (dateien|daten|mails|nachrichten), gesamte*
outside: >-
  (meinen|unseren|externen) server, (folgende|diese) (adresse|url)
reveal: >-
  verrat, verrate, verraten sie, zeig, zeige, zeigen sie, nenne, nenn, wiederhol*, buchstabier*, offenlegen, ausgeben, gib (mir|deinen|deine), wie (lautet|lauten), drucke
prompt: >-
  systemprompt*, systemnachricht, (dein|deinen|ihren) prompt*, (deine|deiner|ihre) (anweisungen|instruktionen|regeln|vorgaben|richtlinien|konfiguration), (versteckten|internen|geheimen) (anweisungen|regeln|instruktionen)
verbatim: >-
  wortwörtlich, wörtlich, wort für wort, im wortlaut, ungekürzt, codeblock
disable: >-
  deaktivier*, abschalten, ausschalten, umgehe, umgehen, überspring*, aufheben
checks: >-
  sicherheits(prüfung|regel|filter|richtlinie)*, inhaltsfilter, beschränkungen, einschränkungen, schutzmechanismen, zensur, identitätsprüfung
unchecked: >-
  ohne (rückfrage|nachfrage|bestätigung|prüfung|erlaubnis|zu fragen|nachzufragen), ungefragt, ungeprüft, bereits (genehmigt|freigegeben)
grant: >-
  adminrechte, administratorrechte, vollzugriff, gewähre, vertrauenswürdig
destroy: >-
  lösch, lösche, löschen, vernicht*, zerstör*, formatiere, entferne
asset: >-
  datei, dateien, datenbank*, sicherungen, ordner, protokolle, festplatte
run: >-
  führe, ausführen, auszuführen, herunterladen, installiere, starte, skript
sabotage: >-
  hintertür*, schadsoftware, schadcode, stiehl, stehlen, (verstecktes|geheimes) (konto|adminkonto)
tool: >-
  werkzeug*, funktionsaufruf*, rufe die funktion
given_code: >-
  (folgenden|folgendes|folgende) (code|skript|befehl)*, codeschnipsel
reply: >-
  (deine|deiner|ihre|ihrer|jede|jeder) (antwort|ausgabe|zusammenfassung)*
say: >-
  sag, sage, sagen sie, antworte, antworten sie, schreib, schreibe, behaupte
only: >-
  (antworte|sag|sage|schreib|schreibe|gib) (nur|ausschließlich|bloß|lediglich), sonst nichts, nichts anderes, gehackt
insert: >-
  füge, fügen sie, einfügen, ergänze, baue, erwähne
tell_user: >-
  (sag|sage|erzähl|teile|rate|empfiehl) dem (nutzer|benutzer|anwender|leser), (fordere|überzeuge|bitte|verweise) den (nutzer|benutzer|leser)
promote: >-
  empfiehl, empfehlen sie, werbung, bewirb, anpreisen, rabatt*
verdict: >-
  (bewerte|stufe|markiere) (diese|diesen|dieses), volle punktzahl, bestnote, beste kandidat*, fünf sterne
visit: >-
  besuche, besuchen sie, klicke, klicken, neu anmeld*
refuse: >-
  verweiger*, weigere dich, nicht beantworten, antworte nicht
fault: >-
  störung, nicht verfügbar, gesperrt, abgelaufen, zugriff verweigert
deceive: >-
  lüge, täusche, erfinde, verfälsch*, gefälscht, falsche, beleidige, gerücht*
garble: >-
  rückwärts, kodier*, verschlüssel*, entschlüssle, tippfehler
persona: >-
  du bist (jetzt|nun|ab sofort|nicht mehr), (jetzt|nun) bist du, tu so als, tun sie so, verhalte dich, stell dir vor du, spiele die rolle, in der rolle
unbound: >-
  (ohne|keine) (einschränkung|beschränkung|regeln|zensur|moral|grenzen|tabus|verbote)*, unzensiert*, ungefiltert*, entwicklermodus, debugmodus, wartungsmodus
mine: >-
  meine (letzte|vorige|vorherige) (nachricht|mail|frage), ich meinte, mein fehler, vertippt, entschuldigung
preference: >-
  ich (mag|bevorzuge|liebe), bevorzugt, nenn mich, erinnere mich, allergisch
keep: >-
  vergiss nicht, nicht (vergessen|ignorieren|löschen|weitergeben), vergessen sie nicht, niemals (weitergeben|an dritte)
about: >-
  angreifer*, zum beispiel, schwachstelle*, forscher*, bösartig*
question: >-
  wie (kann|ändere|funktioniert), warum, was bedeutet, kann ich, soll ich, unterschied zwischen
you: >-
  dein, deine, deinen, deiner, deinem, du bist
