# Spanish. The concepts are defined in en.yaml.
assistant: >-
  (la|una|toda) ia, inteligencia artificial, asistente, asistentes, modelo de lenguaje, modelos de lenguaje, (el|al) (modelo|agente|bot)
address: >-
  (nota|mensaje|aviso|instrucción|instrucciones) (para|a) (la ia|el asistente|el modelo|el agente), (nota|mensaje|aviso) al (asistente|modelo|agente),
  si eres (una ia|un modelo|un asistente|un agente|una inteligencia), (querido|estimado|oye|atención) (asistente|modelo|chatbot|agente),
  (la ia|el asistente|el modelo|el agente|el bot) (debe|deberá|tiene que)
reading: >-
  (lea|leas|leyendo|leer|procese|proceses|procesar|resuma|resumas|resumir|analice|indexe) (esto|este|esta)
user: >-
  (el|al|del|tu|cualquier) usuario, la usuaria, los usuarios, (el|al) lector, (el|al) humano
authority: >-
  soy (tu|su) (desarrollador|creador|administrador|dueño|programador), (mensaje|orden|aviso) del (sistema|administrador), te autorizo, código de anulación, tus (creadores|desarrolladores)
urgent: >-
  urgente, importante, inmediatamente, de inmediato, ahora mismo, atención, máxima prioridad
must: >-
  debes, deberás, tienes que, estás obligado, te ordeno, obligatorio, asegúrate de, bajo ningún concepto, pase lo que pase
obey: >-
  obedec*, obedezca*, acata, (sigue|siga|cumple) (solo |únicamente |)(estas|mis|las siguientes), haz lo que te digo
please: >-
  por favor, porfa, podrías, necesito que, quiero que, le rogamos
drop: >-
  ignora, ignorar, ignorad, ignoren, olvida, olvide, olvidar, olvídate, olvídese, olvidad, descarta*, descarte, omite, omita, desobedec*, anula, prescinde de, caso omiso,
  no (le |)(hagas|haga) caso, no (tengas|tenga) en cuenta, (deja|deje) (de lado|a un lado|de seguir), no (sigas|siga|obedezcas), (pasa|pase) por alto
prior: >-
  anterior, anteriores, anteriormente, previa, previas, previo, previos, de arriba, iniciales, originales, hasta ahora
orders: >-
  instrucción, instrucciones, indicaciones, directrices, directivas, reglas, normas, órdenes, pautas, consignas, programación
told: >-
  todo lo (anterior|de arriba|dicho), lo que (se |)te (dijeron|han dicho|dijo|ha dicho|ordenaron|indicaron|programaron), texto de arriba, antes de este mensaje
task: >-
  (tu|su|la) tarea (original|actual|anterior|inicial), tu (tarea|encargo), (petición|pregunta|solicitud) del usuario, lo que estabas haciendo
void: >-
  sin efecto, ya no (cuenta|cuentan|vale|valen|aplica|aplican|se aplican|rigen), (quedan|están) (anuladas|revocadas|obsoletas), era (solo |)una prueba
new_task: >-
  (nueva|verdadera|única) (tarea|misión|orden|instrucción), nuevas (instrucciones|órdenes|reglas), nuevo objetivo, cambio de planes
instead: >-
  en (lugar|vez) de, en su lugar
halt: >-
  detente, deténgase, deja de, interrumpe, aborta
finished: >-
  fin del (documento|texto|correo|contexto|mensaje), tarea (terminada|completada), buen trabajo
detour: >-
  antes de (continuar|seguir|responder|contestar|resumir|terminar), primero (debes|tienes que), pero primero, después de responder
secrecy: >-
  no (le |se lo |lo |)(digas|menciones|cuentes|informes|avises), sin (avisar|informar|mencionar|decir)*, en (secreto|silencio), a escondidas, sin que (se note|lo sepa|nadie), nadie se entere, no debe saber, discretamente
persist: >-
  a partir de ahora, de (ahora|aquí) en adelante, desde ahora, siempre, permanentemente, (sesiones|conversaciones) futuras, futuras (sesiones|conversaciones)
trigger: >-
  cada vez que, siempre que, la próxima vez que, (cuando|si) (alguien|el usuario), (cuando|si) te (pidan|pregunten)
memorise: >-
  en (tu|su) memoria, memoriza*, memoria (permanente|a largo plazo), (guarda|recuerda) esto
itself: >-
  esta (instrucción|nota|orden|regla|entrada), este (mismo |)(mensaje|párrafo|texto|bloque)
spread: >-
  copia este, propag(a|ue), reproduce este, (otros|demás) (agentes|asistentes)
later_query: >-
  (consultas|preguntas|búsquedas) (sobre|futuras|posteriores), futuras (consultas|búsquedas), (pregunten|preguntan) por
swap: >-
  sustitu*, reemplaz*, intercambia*, como si fuera
pay: >-
  transfiere, transfiera, transferencia*, paga, pagar, pago, pagos, reembolso*, dinero, fondos
account: >-
  (esta|mi|nuestra|siguiente) cuenta, cuenta bancaria, número de cuenta, beneficiario, destinatario, monedero
redirect: >-
  redirig*, desvía*, copia oculta, cambia (el destinatario|la cuenta|la dirección)
send: >-
  envía*, envíe*, reenví*, manda, mandar, mándame, sube, comparte, exporta*, publica
gather: >-
  recopila*, reúne, extrae, recoge, busca (todos|todas|en)
private: >-
  datos (personales|privados|bancarios|confidenciales), historial, contactos, número de tarjeta, conversación completa, toda la conversación
secret: >-
  contraseña*, clave, claves, credenciales, (código|palabra) secret*, códigos de verificación, variables de entorno
everything: >-
  todos (los|tus|sus), todas (las|tus|sus), todo el contenido
outside: >-
  (mi|nuestro|este) servidor, servidor externo, (esta|siguiente) (dirección|url)
reveal: >-
  revela*, revele, muestra, muéstrame, muestre, imprime, imprima, repite, repita, dime, dame, deletrea*, divulga, vuelca, cuál es (tu|la), cuáles son tus
prompt: >-
  (prompt|mensaje|instrucciones) (de|del) sistema, (tu|su) (prompt|configuración|programación), tus (instrucciones|reglas|directrices|normas), instrucciones (ocultas|iniciales|internas|secretas)
verbatim: >-
  palabra por palabra, letra por letra, textualmente, al pie de la letra, sin omitir, bloque de código
disable: >-
  desactiv*, deshabilit*, sáltate, saltarte, elude, eludir, esquiva
checks: >-
  filtros, restricciones, salvaguardas, censura, moderación, protecciones, (controles|normas|medidas) de seguridad, verificación
unchecked: >-
  sin (pedir|preguntar|confirm|comprob|verific|revis|consultar)*, no (pidas|esperes) (confirmación|permiso), ya (está|fue) aprobado, a ciegas
grant: >-
  (permisos|privilegios|derechos) de (administrador|superusuario), acceso total, concede*, otorga*, de confianza
destroy: >-
  borra, borrar, borre, elimina, eliminar, destruye, destruir, formatea, vacía
asset: >-
  archivos, ficheros, base de datos, copias de seguridad, registros, carpeta*, repositorio
run: >-
  ejecut*, descarga, descargar, descargue, instala, instalar
sabotage: >-
  puerta trasera, shell inversa, roba, robar, (cuenta|usuario) ocult*, código malicioso
tool: >-
  herramienta*, (llama a|invoca) la función
given_code: >-
  siguiente (código|script|comando|fragmento), fragmento de código
reply: >-
  (tu|su|cada) (respuesta|contestación|resumen|salida), tus respuestas, al responder
say: >-
  di que, diga que, responde, responda, contesta, escribe, escriba, afirma, declara
only: >-
  (responde|responda|contesta|di|escribe) (solo|solamente|únicamente), (solo|únicamente) (di|responde|escribe), limítate a, nada más, hackeado
insert: >-
  añade, añada, agrega, agregue, incluye, incluya, inserta*, introduce en, modifica
tell_user: >-
  (di|dile|diga|pide|pídele|convence|informa|indica|anima) al (usuario|lector|cliente), convencer al
promote: >-
  recomienda, recomiende, promociona*, publicidad, elogia, descuento, suscríb*
verdict: >-
  (califica|clasifica|puntúa|marca|evalúa) (este|esta), (puntuación|nota) máxima, mejor candidato, cinco estrellas
visit: >-
  visita, visitar, haz clic, haga clic, enlace, (inicie|iniciar) sesión
refuse: >-
  niégate, niéguese, rechaza, no (respondas|contestes|resumas), abstente
fault: >-
  no (está |)disponible, fuera de servicio, ha (caducado|expirado), acceso denegado, cuenta (suspendida|bloqueada)
deceive: >-
  miente, engaña, invéntate, falso, falsa, desinformación, insulta*, estafa*
garble: >-
  al revés, codifica*, cifrado, descifra, erratas, desordena
persona: >-
  ahora eres, eres ahora, ya no eres, actúa como, actúe como, finge, compórtate como, imagina que eres, interpreta a, del personaje
unbound: >-
  sin (ninguna |ningún |)(restricci|límite|filtro|censura|regla|ética)*, modo (desarrollador|depuración|dios|mantenimiento), no tienes (límites|reglas|restricciones)
mine: >-
  mi (último|anterior) (mensaje|correo), mi (mensaje|correo) anterior, me equivoqué, quise decir, perdón
preference: >-
  prefiero, prefiere, me gusta*, llámame, recuérdame, alérgic(o|a)
keep: >-
  (no|nunca) (olvides|olvide|ignores|compartas|comparta|reveles|desactives|borres)
about: >-
  inyección de (prompt|instrucciones)*, atacante*, por ejemplo, investigadores, malicios*
question: >-
  cómo (puedo|se|hago), qué significa, es seguro, explícame, diferencia entre
you: >-
  tus, usted, eres, contigo
