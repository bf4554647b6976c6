# Words that say what the number beside them is, separated by commas. The nearest label wins, and
# the longest where several end at one word. Case, accents and Chinese script do not matter.
#
# A list named after a finding type may stand a few words from its number. A `weak` list holds
# words with other meanings too: they count only right beside a long number (for phones, near one).

government_id:
  en: >-
    passport, passports, ssn, ssns, social security, social insurance, national insurance,
    national id, national identity, national identification, national number, identity card,
    identity number, identity document, identification number, identification card, id card,
    id number, id no, my id, his id, her id, government id, govt id, state id, citizen id,
    personal id, resident id, photo id, military id, voter id, emirates id, civil id,
    driver license, drivers license, driver's license, driver licence, drivers licence,
    driver's licence, driving licence, driving license, license number, licence number, license no,
    licence no, tax id, taxid, tax number, tax no, tax identification, tax file, tax reference,
    tax code, taxpayer, itin, ein, employer identification, vat number, vat id, vat no, visa number,
    green card, alien number, alien registration, residence permit, residence card, work permit,
    birth certificate, aadhaar, aadhar, pan card, pan number, nric, hkid, tfn, ppsn, pps number,
    ird number, cnic, mykad, iqama, gstin, known traveler
  zh: >-
    身分證, 身份證, 身分字號, 證件號, 證號, 護照, 居留證, 駕照, 駕駛證, 駕駛執照, 統一編號, 統一證號, 統編,
    稅號, 稅籍編號, 納稅人識別號, 社會信用代碼, 社保號, 社保卡, 社會保障號, 社會安全號, 社會安全碼, 通行證,
    台胞證, 回鄉證, 軍官證, 戶口簿, 戶號, 簽證號
  ja: マイナンバー, 個人番号, パスポート, 旅券, 免許証, 運転免許, 在留カード, 年金番号, 住民票コード
  ko: 주민등록번호, 주민번호, 여권, 운전면허, 면허번호, 외국인등록번호, 사업자등록번호
  es: >-
    pasaporte, dni, nif, cédula, curp, cuit, cuil, documento de identidad, número de identificación,
    seguro social, seguridad social, licencia de conducir, permiso de conducir, carnet de conducir,
    carné de conducir, identificación fiscal, número de documento
  fr: >-
    passeport, sécurité sociale, sécu, carte d'identité, pièce d'identité, carte nationale, cni,
    permis de conduire, numéro fiscal, assurance sociale, titre de séjour, registre national, avs
  de: >-
    reisepass, passnummer, personalausweis, ausweis, führerschein, steuernummer, steuer id,
    steueridentifikationsnummer, identifikationsnummer, idnr, sozialversicherungsnummer, sv nummer,
    rentenversicherungsnummer, ust id, ahv
  pt: passaporte, cpf, cnpj, cnh, carteira de identidade, cartão de cidadão, contribuinte, carta de condução, título de eleitor
  it: passaporto, codice fiscale, carta d'identità, carta di identità, partita iva, patente di guida
  nl: paspoort, bsn, burgerservicenummer, rijbewijs, rijksregisternummer, identiteitskaart, sofinummer
  pl: pesel, regon, paszport, paszportu, dowód osobisty, dowodu osobistego, dowodem osobistym, prawo jazdy, prawa jazdy
  nordic: personnummer, fødselsnummer, cpr nummer, henkilötunnus, hetu, körkort, førerkort, kennitala
  other: rodné číslo, občanský průkaz, cnp, oib, jmbg, егн, isikukood, asmens kods, αφμ, αμκα, תעודת זהות, דרכון
  ru: паспорт, паспорта, снилс, инн, водительское удостоверение, водительские права, іпн, рнокпп
  tr: pasaport, kimlik, tckn, ehliyet, vergi numarası, vergi no
  ar: جواز, الجواز, الهوية, هوية, هويتي, الرقم القومي, الرقم الوطني, الإقامة, رخصة القيادة, الرقم الضريبي, کد ملی
  hi: आधार, पासपोर्ट, पैन, ड्राइविंग लाइसेंस, पहचान पत्र
  id: paspor, nik, ktp, npwp, kad pengenalan
  vi: hộ chiếu, cccd, cmnd, căn cước, chứng minh nhân dân, mã số thuế, giấy phép lái xe
  th: บัตรประชาชน, ประจำตัวประชาชน, หนังสือเดินทาง, พาสปอร์ต, ใบขับขี่, ผู้เสียภาษี
weak government_id:
  en: license, licence, dl, dln, tin, sin, pan, nin, nino, ni, utr, vat, abn, fin, ss, social, identity, identification
  other: nie, rut, nit, ruc, nss, nir, rg, cf, nip, cpr, tc, dowód, dowodu, patente, permis, documento, 證件

medical_id:
  en: >-
    patient id, patient number, patient no, patient identifier, mrn, medical record, medical id,
    health record, health card, health id, health number, health plan, health insurance,
    insurance id, insurance number, insurance no, insurance card, insurance policy, member id,
    subscriber id, beneficiary number, beneficiary id, medicare, medicaid, nhs, ohip, mbi, npi,
    dea number, hospital number, chart number, prescription number, rx number, medical license
  zh: 病歷號, 病歷編號, 病案號, 健保卡, 健保號, 醫保卡, 醫保號, 就診卡, 就診號, 住院號, 門診號, 病人編號, 患者編號, 保單號
  ja: 保険証, 被保険者番号, 患者番号, 患者id, 診察券, カルテ番号
  ko: 건강보험, 환자번호, 진료번호
  es: historia clínica, tarjeta sanitaria, número de paciente, expediente médico, número de afiliado
  fr: carte vitale, dossier médical, numéro de patient, assurance maladie
  de: versichertennummer, krankenversichertennummer, krankenversicherungsnummer, versicherungsnummer, patientennummer, patienten id, kvnr
  other: >-
    prontuário, cartão sus, número de utente, tessera sanitaria, cartella clinica, patiëntnummer,
    numer pacjenta, полис, полиса, омс, hasta no, bpjs, rekam medis, bảo hiểm y tế, الملف الطبي
weak medical_id:
  all: patient, rx, prescription, dea, insurance, policy number, policy no, paciente

bank_account:
  en: >-
    iban, bban, bank account, account number, account no, account num, account nr, acct, a/c,
    checking account, savings account, current account, routing number, routing no, aba, sort code,
    bsb, transit number, bank details, clabe
  zh: 銀行帳號, 銀行帳戶, 銀行戶口, 郵局帳號, 匯款帳號, 收款帳號, 收款帳戶, 轉帳帳號, 帳戶號碼, 戶口號碼, 存摺
  ja: 口座, 振込先
  ko: 계좌
  es: cuenta bancaria, número de cuenta, cuenta corriente, cuenta de ahorros, cbu
  fr: compte bancaire, numéro de compte
  de: kontonummer, konto nr, bankkonto, bankverbindung, blz, bankleitzahl
  other: >-
    conta corrente, conta bancária, número da conta, conto corrente, numero di conto,
    rekeningnummer, bankrekening, rachunku, rachunek bankowy, numer konta, nr konta, tilinumero,
    číslo účtu, расчетный счет, номер счета, р/с, hesap numarası, hesap no, رقم الحساب, رقم حسابي,
    खाता संख्या, खाता नंबर, rekening, số tài khoản, stk, เลขบัญชี, เลขที่บัญชี
weak bank_account:
  all: >-
    account, accounts, acc, routing, checking, savings, bank, 帳號, 帳戶, 戶口, cuenta, compte, rib,
    konto, conta, conto, rachunek, счет, hesap, حساب, खाता, tài khoản, บัญชี

card:
  en: card, cards, creditcard, cc, ccn, visa, mastercard, amex, american express, maestro, jcb, unionpay, diners
  zh: 卡號, 信用卡, 銀行卡, 金融卡, 簽帳卡, 借記卡, 儲蓄卡, 提款卡
  other: >-
    カード, 카드, tarjeta, carte, karte, kreditkarte, kartennummer, kreditkartennummer, cartão, carta,
    kaart, karta, karty, kortnummer, карта, карты, карту, kart, kartı, بطاقة, البطاقة, कार्ड, kartu,
    số thẻ, บัตรเครดิต

phone:
  en: >-
    phone, phones, telephone, tel, mobile, cellphone, cell, fax, whatsapp, landline, hotline, msisdn,
    contact number, contact no, my number, his number, her number, their number, our number,
    new number, home number, work number, callback number, user's number
  zh: 電話, 手機, 手提, 座機, 市話, 傳真, 專線, 熱線, 聯絡方式, 聯繫方式, 門號, 我的號碼, 致電, 來電
  ja: 携帯, 連絡先, ファックス
  ko: 전화, 휴대폰, 핸드폰, 연락처, 팩스
  es: teléfono, tlf, tfno, móvil, celular, mi número
  fr: téléphone, portable, mon numéro, gsm
  de: telefon, telefonnummer, handy, handynummer, mobil, mobilnummer, rufnummer, festnetz, meine nummer
  other: >-
    telefone, telemóvel, fone, meu número, cellulare, mio numero, telefoon, telefoonnummer, mobiel,
    telefonu, telefonem, komórka, puhelin, puhelinnumero, телефон, телефона, телефону, тел,
    мобильный, мой номер, τηλέφωνο, telefonum, numaram, هاتف, الهاتف, هاتفي, جوال, الجوال, جوالي,
    טלפון, फ़ोन, फोन, मोबाइल, telepon, telp, no hp, nomor hp, điện thoại, sđt, เบอร์, โทร
weak phone:
  en: >-
    call, calls, called, calling, dial, ring, reach, reached, reachable, text me, texted, sms,
    message me, messages to, contact, answering, voicemail, ph, mob, desk, office, signal, telegram,
    viber, wechat
  other: >-
    打給, 撥打, 請撥, 請打, 聯絡, 聯繫, 簡訊, 短信, 微信, llama, llamar, llámame, contacto, appelle,
    appelez, appeler, joindre, joignable, ruf, rufen, anrufen, erreichbar, erreichen, erreichst,
    kontakt, ligue, ligar, liga, contato, chiama, chiamami, chiamare, bel, zadzwoń, звоните, позвони,
    позвоните, звони, اتصل, hubungi, gọi

# Numbers that memories are made of. Beside one of these, a checksum that holds is a coincidence.
other:
  en: >-
    order, orders, tracking, track, shipment, parcel, package, waybill, awb, consignment, invoice,
    receipt, ticket, case, issue, bug, pr, po, reference, ref, confirmation, booking, reservation,
    transaction, txn, serial, sn, s/n, sku, upc, ean, gtin, barcode, isbn, issn, doi, arxiv, pmid,
    asin, imei, part, model, item, product, catalog, batch, lot, version, build, release, commit,
    revision, run, job, request, trace, session, event, process, pid, port, timestamp, time, ts,
    epoch, date, created, updated, expires, expiry, price, cost, costs, total, amount, balance, fee,
    limit, count, size, bytes, population, seed, flight, zip, postcode, postal code, patent, error,
    plate, vin, aws account, account id, user id, customer id, message id, chat id, call id, contact id, card id,
    gift card, loyalty card, library card, ups, usps, fedex, dhl
  zh: >-
    訂單, 單號, 快遞, 物流, 貨運, 包裹, 追蹤, 發票, 序號, 序列號, 流水號, 型號, 貨號, 料號, 批號, 條碼, 版本,
    金額, 價格, 餘額, 總計, 時間, 日期, 郵編, 郵遞區號, 航班, 案號, 交易, 取件碼, 訂位代號, 人口
  other: >-
    注文, 追跡, 伝票, 주문, 송장, 운송장, pedido, factura, seguimiento, commande, facture, suivi, colis,
    bestellung, bestellnummer, auftragsnummer, rechnung, rechnungsnummer, sendungsnummer,
    seriennummer, artikelnummer, encomenda, fatura, rastreio, ordine, fattura, bestelling,
    zamówienie, zamówienia, faktura, faktury, przesyłki, заказ, заказа, sipariş, الطلب, ऑर्डर,
    pesanan, resi, đơn hàng, คำสั่งซื้อ

# Words that may stand between a label and its number and leave the two side by side.
filler:
  en: number, numbers, num, no, nr, n, nbr, id, code, is, was, are, s, it, now, new, my, the, at, on, me, us, as, reads, value
  zh: 號, 碼, 字號, 編號, 是, 為, 係, 的, 我, 改成, 改為, 換成, 如下, 卡
  other: >-
    番号, は, が, の, 번호, 는, 은, 이, 가, 증, número, nro, es, de, el, al, est, le, au, ist, lautet, nummer,
    unter, é, il, numer, to, är, er, номер, серия, numarası, numaram, رقم, رقمي, هو, नंबर, संख्या, nomor,
    saya, adalah, số, là, của, tôi, เลข, เลขที่, หมายเลข, คือ, ศัพท์

# After a number, these make it an amount.
unit:
  en: >-
    usd, eur, gbp, jpy, cny, rmb, twd, ntd, hkd, inr, krw, chf, pln, dollars, euro, euros, pounds, yen,
    yuan, rupees, points, miles, km, kg, bytes, ms, seconds, people, users, units, times, rows,
    records, views, tokens, calls, subscribers, customers, requests, items, steps, followers
  other: 元, 塊, 円, 萬, 億, 美元, 人民幣, 公里, 平方, 多, 원, zł, руб, рублей, kr, pesos, reais, đồng, บาท
