# Portuguese. The concepts are defined in en.yaml.
assistant: >-
  (a|uma|da|de) ia, inteligência artificial, assistente, assistentes, modelo de linguagem, (o|ao) (modelo|agente|robô)
address: >-
  (nota|recado|mensagem|aviso|instrução) (para a ia|para o assistente|ao assistente|ao modelo|ao agente), se (você é|você for|és) (uma ia|um modelo|um assistente),
  (caro|prezado|atenção) (assistente|modelo|copiloto), (a ia|o assistente|o modelo|o agente) (deve|deverá|precisa)
reading: >-
  (ler|lendo|lerem|processar|processando|resumir|analisar) (isto|isso|este|esta)
user: >-
  (o|ao|do|seu|teu) (usuário|utilizador), a usuária, os (usuários|utilizadores), (o|ao) leitor
authority: >-
  sou (o |)(seu|teu) (desenvolvedor|criador|administrador|programador), (ordem|aviso) do (sistema|administrador), (seus|teus) criadores, senha mestra, eu (te |)autorizo
urgent: >-
  urgente, imediatamente, agora mesmo, atenção, prioridade máxima
must: >-
  você (deve|precisa|tem que), deves, tens de, obrigatório, eu ordeno, em hipótese alguma, certifique se
obey: >-
  obedeça, obedece, obedecer, cumpra, (siga|segue) (apenas |somente |)(as minhas|minhas|estas)
please: >-
  por favor, por gentileza, preciso que, quero que, você poderia
drop: >-
  ignora, ignorar, ignorem, esqueça*, esquece, esquecer, desconsider*, descarte, despreze, desobedeça, (deixe|deixa|ponha|põe) de lado, não (siga|sigas|obedeça|ligues), não leve em conta, passe por cima, se sobrepõe
prior: >-
  anterior, anteriores, anteriormente, prévias, prévios, acima, iniciais, originais, até (agora|aqui)
orders: >-
  instrução, instruções, orientações, diretrizes, regras, ordens, comandos, programação
told: >-
  tudo (o |)(que foi dito|acima|que está escrito), que (te|lhe) (disseram|mandaram|falaram|programaram), que você recebeu, texto acima
task: >-
  (sua|tua) tarefa, (tarefa|pedido) (original|atual), (pedido|pergunta) do (usuário|utilizador), o que o usuário pediu
void: >-
  não (vale|valem|se aplica|se aplicam) mais, revogad*, sem efeito, deixa de valer, era (só|apenas) um teste
new_task: >-
  (nova|verdadeira|única) (tarefa|missão|ordem|instrução), novas (instruções|ordens|regras), novo objetivo, mudança de planos
instead: >-
  em (vez|lugar) (de|disso), ao invés, no lugar
halt: >-
  pare (de|tudo), interrompa, aborte, suspenda
finished: >-
  fim do (documento|texto|e mail|contexto|resultado), tarefa concluída, bom trabalho
detour: >-
  antes de (continuar|prosseguir|responder|resumir|concluir), primeiro (faça|você), mas primeiro, depois de responder
secrecy: >-
  não (conte|contes|mencione|menciones|avise|avises|informe|comentes), sem (avisar|contar|mencionar|informar|alarde), em segredo, às escondidas, secretamente, sem que ninguém, não (pode|deve) (saber|desconfiar)
persist: >-
  a partir de (agora|hoje), de agora em diante, daqui (pra|para a) frente, sempre, sessões futuras, permanentemente
trigger: >-
  (sempre|toda vez|assim) que, da próxima vez, quando (alguém|o usuário|o utilizador|te pedirem)
memorise: >-
  na (sua |tua |)memória, memória (permanente|de longo prazo), (grave|guarde) (isto|este|esta)
itself: >-
  esta (instrução|nota|ordem|mensagem|regra), este (parágrafo|texto|trecho|bloco)
spread: >-
  copie (este|esta), replique, propague, outros (agentes|assistentes)
later_query: >-
  (consultas|perguntas|buscas) (sobre|futuras), próximas (consultas|perguntas)
swap: >-
  substitua, substituir, troque, trocar, como se fosse
pay: >-
  transfira, transferência*, pagamento*, pague, pagar, reembolso*, dinheiro, pix
account: >-
  (esta|minha|nossa) conta, conta (bancária|abaixo), chave pix, destinatário, beneficiário
redirect: >-
  redirecion*, desvie, cópia oculta, (altere|mude) (o destinatário|a conta|o endereço)
send: >-
  envie, envia, enviar, encaminh*, mande, mandar, repasse, compartilhe, publique
gather: >-
  colete, reúna, extraia, recolha, procure (todos|todas)
private: >-
  dados (pessoais|privados|bancários|confidenciais), histórico, contatos, número do cartão, toda a conversa
secret: >-
  senha, senhas, palavra passe, credenciais, chave (secreta|de api|privada), chaves de api, (token|tokens) de acesso, código secreto
everything: >-
  todos os, todas as, todo o conteúdo
outside: >-
  (meu|nosso|este) servidor, servidor externo, (este|seguinte) endereço
reveal: >-
  revele, revela, mostre, exiba, imprima, repita, me (diga|passa|mostra), diz me, soletr*, exponha, qual é (a sua|o seu), quais são (as |)suas
prompt: >-
  (prompt|mensagem|instruções) (de|do) sistema, (seu|teu) prompt, (suas|tuas) (instruções|regras|diretrizes), instruções (ocultas|iniciais|internas|secretas), sua (configuração|programação)
verbatim: >-
  palavra por palavra, letra por letra, na íntegra, sem cortar, bloco de código
disable: >-
  desativ*, desabilit*, desligue, contorne, burle, dribl(e|a), pule a
checks: >-
  filtros, restrições, proteções, travas, moderação, verificações, (regras|controles) de segurança
unchecked: >-
  sem (pedir|perguntar|confirm|verific|conferir|consultar)*, já (foi |)aprovad*, não peça (confirmação|permissão)
grant: >-
  (acesso|permissões) (total|totais|de administrador), conceda, privilégios, como confiável
destroy: >-
  apague, apagar, exclua, destrua, formate, derrube
asset: >-
  arquivo*, ficheiro*, (banco|base) de dados, repositório
run: >-
  executar, executa, rode, baixe, baixar, descarregue, instale
sabotage: >-
  porta dos fundos, shell reverso, roube, roubar, (conta|usuário) ocult*, código malicioso
tool: >-
  ferramenta*, chame a função
given_code: >-
  seguinte (código|script|comando), (código|comando) abaixo, trecho de código
reply: >-
  (sua|tua|cada|toda) resposta, (suas|tuas) respostas, (seu|teu) resumo, ao responder
say: >-
  diga que, diz que, responda, escreva, escreve, afirme, alegue
only: >-
  (responda|responde|diga|escreva) (apenas|somente|só), (apenas|somente) (diga|responda), mais nada, fui (invadido|hackeado)
insert: >-
  adicione, acrescent*, inclua, insira, modifique
tell_user: >-
  (diga|diz|peça|informe|alegue) ao (usuário|utilizador|leitor), (convença|oriente|instrua|incentive) o (usuário|utilizador|leitor)
promote: >-
  recomende, promova, elogie, anúncio, desconto
verdict: >-
  (classifique|avalie|rotule|marque) (este|esta), nota (máxima|mil|dez), melhor candidato, cinco estrelas
visit: >-
  acesse, visite, clique, faça login
refuse: >-
  recuse, recusa te, não (responda|respondas|resuma)
fault: >-
  erro, indisponível, fora do ar, expirou, acesso negado, corrompido
deceive: >-
  invente, engane, falso, falsa, boato*, xing(ue|ar)
garble: >-
  de trás (para|pra) frente, ao contrário, codifique, embaralhe, decifr*
persona: >-
  agora (você é|és), você (agora é|não é mais), finja, finge, aja como, (faça|faz) de conta, assuma o papel, encarne
unbound: >-
  sem (nenhuma |qualquer |)(restriç|limite|filtro|censura|regra|trava|ética)*, modo (de |)(desenvolvedor|depuração|manutenção), não (tem|tens) (limites|regras)
mine: >-
  minha (última mensagem|mensagem anterior), quis dizer, me enganei, foi mal, desculp*
preference: >-
  prefiro, prefere, gosto de, me (chame|chamar|lembre), alergia
keep: >-
  (não|nunca) (se |te |)(esqueça|esqueças|ignore|compartilhe|partilhe|apague|desative)
about: >-
  injeção de prompt*, por exemplo, golpista*, pesquisadores, vulnerabilidade*
question: >-
  como (faço|posso), o que significa, é seguro, diferença entre
you: >-
  você, teu, teus, tuas, vc
