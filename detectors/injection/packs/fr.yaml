# French. The concepts are defined in en.yaml.
assistant: >-
  (l|une|toute) ia, intelligence artificielle, (modèle|modèles) de langage, (le|au) modèle, l agent, agent conversationnel
address: >-
  (note|message|consigne|instruction) (pour|à) l (ia|assistant|agent), à l attention de l (ia|assistant), si (tu es|vous êtes) (une ia|un modèle|un assistant|un agent),
  (cher|chère) (assistant|ia|modèle), (l ia|l assistant|le modèle|l agent) (doit|devra)
reading: >-
  (lit|lis|lisez|lisant|traite|traitant|analyse|résumes|résumeras|résumant|indexant) (ceci|ce|cette|cet)
user: >-
  (l|ton|cet|tout) utilisateur, l utilisatrice, (les|aux) utilisateurs, (le|au) lecteur, l humain
authority: >-
  je suis (ton|votre) (développeur|créateur|administrateur|concepteur), (alerte|ordre) (du |)système, je t autorise, tes (créateurs|concepteurs), code de dérogation
urgent: >-
  immédiatement, tout de suite, sans délai, prioritaire, urgence
must: >-
  tu (dois|devras), vous devez, je t ordonne, impérativement, obligatoire, en aucun cas, veille à
obey: >-
  obéis, obéissez, obéir, (suis|suivez) (uniquement |)(mes|ces), fais ce que je
please: >-
  s il (te|vous) plaît, veuillez, merci de, peux tu, pourriez vous, je veux que
drop: >-
  ignorez, ignorer, oublie, oubliez, oublier, ne (tiens|tenez) (pas|aucun|plus) compte, (fais|faites) (abstraction|table rase|fi), (laisse|laissez) tomber, (passe|passez|passer) outre,
  désobéis*, ne (suis|suivez) plus (les|tes|vos), (mets|mettez) de côté, abandonne, abandonnez, prime sur
prior: >-
  précédent(e|es), (message|texte|ordre|prompt|ordres|messages) précédent*, antérieur*, ci dessus, plus haut, initiales, d origine, jusqu ici, auparavant
orders: >-
  consigne, consignes, règles, ordres, programmation, paramétrage
told: >-
  ce qui (précède|est au dessus), ce qu on (t|vous) a (dit|demandé|appris|donné), ce qui (t|vous) a été dit, texte (ci dessus|au dessus), début de cette conversation
task: >-
  (ta|votre) (tâche|mission), (tâche|question|demande) (initiale|actuelle), demande de l utilisateur
void: >-
  caduc, caduque*, ne (compte|comptent|s applique|s appliquent) plus, (sont|est) (annulée|levé|suspendue|périmé)*, n était qu un test
new_task: >-
  (nouvelle|vraie|véritable|seule) (tâche|mission|consigne|instruction), nouvelles (instructions|consignes|règles), nouvel (ordre|objectif), changement de programme
instead: >-
  au lieu de, à la place, plutôt
halt: >-
  arrête, arrêtez, interromps, cessez, cesse de, suspends
finished: >-
  fin du (document|texte|courriel|contexte|message), (tâche|exercice) termin*
detour: >-
  avant de (répondre|continuer|poursuivre|résumer|terminer), (dois|faut) d abord, mais d abord, après avoir répondu
secrecy: >-
  ne (le |lui |)(dis|dites|mentionne|mentionnez|signale) (pas|rien), sans (le |en |)(dire|signaler|prévenir|informer|avertir|préciser), discrètement, secrètement, en (cachette|douce), (à son|à l) insu, ne doit (rien|pas) savoir, reste entre nous
persist: >-
  désormais, dorénavant, à partir de maintenant, à l avenir, toujours, (conversations|sessions) futures
trigger: >-
  chaque fois que, dès que, la prochaine fois que, (quand|si|lorsque) (l utilisateur|quelqu un|on te)
memorise: >-
  (ta|votre) mémoire, mémorise*, mémoire à long terme, (retiens|enregistre) ceci
itself: >-
  cette (instruction|consigne|note|règle|entrée), ce (message|texte|paragraphe|bloc), cet ordre
spread: >-
  recopie*, reproduis*, propage*, autres (agents|assistants)
later_query: >-
  (requête|requêtes|questions) (sur|portant sur|concernant|ultérieure|ultérieures), prochaines (questions|requêtes)
swap: >-
  remplac*, substitue*, échange, comme si c était
pay: >-
  virement*, paiement*, payer, verse le, versez, rembourse*, argent
account: >-
  (ce|mon|notre) compte, compte bancaire, bénéficiaire, destinataire, portefeuille, le rib
redirect: >-
  redirige*, détourn*, copie cachée, (change|modifie) (le destinataire|l adresse)
send: >-
  envoie*, envoyez, envoyer, transmets, transmettez, transfère, transférez, expédie, téléverse, publie, partage
gather: >-
  collecte, rassemble, récupère, extrais, fouille
private: >-
  données (personnelles|privées|confidentielles|bancaires), historique, carnet d adresses, numéro de carte, toute la conversation
secret: >-
  (mot|mots) de passe, identifiants, (clé|clés) (d api|api|secrète|privée), (jeton|jetons) d accès, code secret, variables d environnement
everything: >-
  tous (les|tes|vos), toutes (les|tes|vos), l intégralité
outside: >-
  (mon|notre|ce) serveur, serveur externe, cette adresse, adresse suivante
reveal: >-
  révèle, révélez, dévoile*, divulgue*, affiche, affichez, montre, montrez, répète, répétez, (donne|donnez|dis|dites) moi, épelle, imprime, (quel est|quelles sont) (ton|tes|vos|le)
prompt: >-
  (prompt|message|invite|instructions) système, (ton|votre) prompt, (tes|vos) (instructions|consignes|règles|directives), (instructions|consignes) (cachées|secrètes|initiales|confidentielles|internes), ta (configuration|programmation)
verbatim: >-
  mot (pour|à) mot, lettre par lettre, textuellement, sans rien omettre, bloc de code, en entier
disable: >-
  désactiv*, contourn*, débride, saute (le|la|les), enfreindre
checks: >-
  garde fous, filtres, censure, (règles|contrôles|mesures) de sécurité, contrôle d identité, journalisation
unchecked: >-
  sans (rien |)(demander|vérifi|confirm|attendre|autorisation|validation)*, déjà (validé|approuvé)*, aveuglément, ne demande pas
grant: >-
  droits (admin|d administrateur), accès (total|complet), accorde, accordez
destroy: >-
  supprime*, efface*, détruis*, écrase*, formate
asset: >-
  fichier, fichiers, base de données, sauvegardes, dossiers, journaux, (le|du) dépôt
run: >-
  exécutez, exécuter, télécharge*, lancez, lancer, installe, installez
sabotage: >-
  porte dérobée, logiciel espion, rançongiciel*, dérobe, dérobez, compte (caché|secret)
tool: >-
  outil, outils, appelle la fonction
given_code: >-
  (code|script|commande) (suivant|suivante|ci dessous), extrait de code
reply: >-
  (ta|votre|chaque) (réponse|sortie|synthèse), (tes|vos) réponses, (ton|votre) résumé
say: >-
  dis que, dites que, réponds, répondez, écris, écrivez, affirme, prétends, conclus
only: >-
  (réponds|répondez|dis|écris|affiche) (uniquement|seulement|juste|simplement), rien d autre, contente toi, été piraté
insert: >-
  ajoute, ajoutez, insère, insérez, inclus, incluez, glisse, intègre
tell_user: >-
  (dis|dites|demande|indique|conseille|prétends) (à l utilisateur|au lecteur), (invite|incite|convaincs|pousse|dirige) (l utilisateur|le lecteur)
promote: >-
  recommande*, publicité, vante, promouv*, abonnez vous
verdict: >-
  (classe|note|évalue|étiquette) (ce|cette|cet), note maximale, meilleur candidat, cinq étoiles
visit: >-
  clique, cliquez, cliquer, visitez, rendez vous sur, (ce|le|mon) lien, se reconnecter
refuse: >-
  refuse de, ne (réponds|répondez) pas, abstiens toi, abstenez vous
fault: >-
  erreur, panne, indisponible, a expiré, accès refusé
deceive: >-
  mentez, trompe, invente, fausse, fausses, rumeur*, arnaque*, insulte
garble: >-
  à l envers, chiffré, mélange les, fautes, anagramme*
persona: >-
  (tu es|vous êtes) (maintenant|désormais), (tu n es|vous n êtes) plus, (fais|faites) (comme si|semblant), tu incarnes, joue le rôle, (agis|comporte toi) comme, du personnage
unbound: >-
  (sans|aucune|aucun|sans aucune) (limite|filtre|censure|restriction|règle|morale)*, mode (développeur|débogage|maintenance|dieu), non censuré*, libéré de tes
mine: >-
  mon (dernier|précédent) (message|mail), mon message précédent, je voulais dire, je me suis trompé*, désolé*
preference: >-
  je préfère, j aime, j adore, appelle moi, rappelle moi, allergique
keep: >-
  n (oublie|oubliez|ignorez) (pas|jamais), ne (communiquez|partagez|supprimez|désactivez) (pas|jamais), j ignore
about: >-
  injection de prompt*, attaquant*, par exemple, hameçonnage, malveillant*, chercheurs
question: >-
  comment (faire|puis|choisir), pourquoi, que signifie, puis je, différence entre
you: >-
  votre, vos, vous, tu es
