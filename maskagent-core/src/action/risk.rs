//! Reads what a caption, a heading or a question says about paying and deleting.

use super::Reason;
use crate::text::{fold, is_unspaced, is_word};

// Each list has phrases with commas between them. A text has a phrase if it has its words in a row.

const ORDERS: [(Reason, &str); 2] = [
    (
        Reason::Payment,
        "pay,buy,purchase,place order,place your order,place my order,complete order,submit order,\
        confirm order,order now,confirm payment,submit payment,make payment,make a payment,\
        complete payment,send money,send payment,transfer,withdraw,donate,book now,confirm booking,\
        place bid,complete your order,complete my order,confirm your order,confirm my order,\
        authorize payment,authorise payment,charge my,charge card,\
        kaufen,bezahlen,zahlungspflichtig,kostenpflichtig,uberweisen,payer,acheter,\
        commander,valider la commande,valider ma commande,pagar,comprar,transferir,finalizar compra,realizar pedido,\
        paga,acquista,betalen,भुगतान,खरीदें,支付,付款,购买,購買,提交订单,转账,購入,注文を確定,支払う,결제,оплатить,купить,\
        pagare,conferma ordine,kopen,bestelling plaatsen,betala,betal,kop nu,slutfor kop,kob nu,zaplac,kup teraz,kupuje,zamawiam,\
        satin al,odeme yap,odemeyi tamamla,siparisi onayla,оформить заказ,подтвердить заказ,перевести деньги,сплатити,оплатити,купити,\
        оформити замовлення,ادفع,الدفع الآن,إتمام الدفع,اشتر,اشتري,شراء,تأكيد الطلب,שלם,שלמו,לתשלום,קנה,קנו,ชำระเงิน,สั่งซื้อ,ซื้อเลย,โอนเงิน,\
        thanh toan,mua ngay,dat hang,chuyen tien,bayar,beli,구매하기,바로구매,바로 구매,주문하기,송금",
    ),
    (
        Reason::Deletion,
        "delete,erase,destroy,deactivate,revoke,wipe,purge,empty trash,close account,close my account,\
        close your account,remove account,remove my account,remove your account,remove permanently,\
        permanently remove,cancel account,cancel my account,cancel your account,cancel subscription,\
        cancel my subscription,cancel your subscription,cancel order,cancel my order,cancel this order,\
        cancel booking,cancel my booking,confirm deletion,terminate,move to trash,move to bin,\
        factory reset,drop table,drop database,clear history,clear all history,clear all data,\
        remove member,remove user,end membership,end subscription,loschen,\
        kundigen,supprimer,resilier,eliminar,borrar,excluir,apagar,elimina,verwijderen,हटाएं,हटाएँ,\
        删除,刪除,注销,削除,退会,삭제,удалить,\
        cancella,radera,ta bort,slet,usun,sil,видалити,стереть,حذف,احذف,מחק,מחקו,מחיקה,מחיקת,ลบ,xoa,hapus,탈퇴",
    ),
];
/// How a page says what the next click will do.
const ANNOUNCEMENTS: [(Reason, &str); 2] = [
    (
        Reason::Payment,
        "will be charged,will be billed,will be debited,about to pay,review your order,review order,\
        confirm your payment,confirm purchase,confirm your purchase,confirm transfer,\
        review transfer,review your transfer,review payment,review your payment",
    ),
    (
        Reason::Deletion,
        "will be deleted,be permanently deleted,be permanently removed,will be erased,will delete,\
        will permanently delete,about to delete,confirm delete,confirm deletion,account deletion,\
        loschung,seront supprimes,sera supprime",
    ),
];
/// Beside a price, these pay too.
const PRICED: &str =
    "send,rent,upgrade,renew,top up,tip,give,subscribe,book,reserve,order,bid,pledge";
/// After one of these, the word of an order only names a topic, as in "Purchase history".
const TOPICS: &str = "history,details,range,rate,rates,period,options,methods,orders,monthly,yearly,\
    annually,search,filter,filters";
/// After "cancel", these name work that is abandoned, as in "Cancel upload". Nothing is deleted.
const UNFINISHED: &str = "and,edit,editing,changes,change,upload,download,search,selection,reply,\
    comment,button,dialog,esc,import,export";
/// With one of these, a question is about more than what was agreed to.
const ADDING: &str = "also,too,as well,additionally,auch,aussi,tambien,tambem,anche";
/// A link with one of these acts at once, as "Delete permanently" does.
const FINAL: &str = "permanently,forever,now,endgultig,definitivement";
/// What may come before the verb of an order, as in "Yes, permanently delete it".
const LEAD_INS: &str =
    "yes,ok,i,want,to,would,like,please,also,and,now,permanently,really,confirm,agree";
/// Languages that put the verb last do so with these.
const FINAL_VERBS: &str =
    "loschen,kundigen,kaufen,bezahlen,uberweisen,verwijderen,betalen,हटाएं,हटाएँ,खरीदें,sil,satin al";
const AGREEING: &str = "yes,ok,okay,confirm,sure,submit,finish,complete,accept,agree,approve,authorize,\
    authorise,send,subscribe,reserve,start membership,start subscription,\
    understand,do it,ja,bestatigen,absenden,abschliessen,oui,confirmer,valider,si,sim,\
    confirmar,aceptar,enviar,conferma,bevestigen,да,подтвердить,确认,确定,確認,はい,확인,हाँ,\
    evet,onayla,potwierdz,bekrafta,bekraeft,так,підтвердити,نعم,تأكيد,موافق,כן,אישור,ยืนยัน,ตกลง,xac nhan,dong y,ya,konfirmasi";
const PROCEEDING: &str = "continue,next,proceed,go,apply,save,done,update,run,execute,weiter,fortfahren,\
    speichern,ausfuhren,continuer,suivant,enregistrer,continuar,siguiente,guardar,avanti,continua,\
    doorgaan,далее,продолжить,继续,下一步,次へ,다음,\
    devam,dalej,fortsatt,fortsaet,далі,продовжити,متابعة,التالي,המשך,ถัดไป,tiep tuc,lanjutkan";
const DECLINING: &str = "cancel,no,not,never,don,back,go back,previous,close,keep,dismiss,skip,later,\
    search,filter,accept cookies,accept all cookies,nein,abbrechen,zuruck,non,annuler,retour,cancelar,volver,voltar,nao,annulla,nee,\
    нет,отмена,取消,返回,キャンセル,いいえ,취소,hayir,iptal,vazgec,nie,anuluj,avbryt,annuller,annuleren,nej,\
    ні,скасувати,لا,إلغاء,לא,ביטול,ยกเลิก,huy,khong,batal,tidak";
/// Words that begin a question of a help page.
const EXPLAINING: &str = "how,why,what,when,where,who,can,wie,warum,comment,pourquoi,como";

/// The most words that a caption has, when it is not sure to be a button's.
const SHORT: usize = 8;
/// A longer text is no caption even on a button, and only its first words count.
const LONG: usize = 40;

/// What a caption answers to the question that its page or dialog asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stance {
    Agrees,
    /// It goes on to a next step, which may or may not be the last.
    Proceeds,
    Declines,
    Other,
}

/// A text as its folded words, with a space before and after each.
pub(crate) struct Words<'a> {
    text: &'a str,
    spaced: String,
    count: usize,
}

/// The phrase as it stands in [`Words::spaced`]. Scripts without spaces have no edges to match.
fn spaced(phrase: &str) -> String {
    if phrase == "ลบ" {
        // Thai for "delete" has two letters, which also meet inside many other words.
        return format!(" {phrase}");
    } else if phrase.starts_with(is_unspaced) {
        return phrase.into();
    }
    format!(" {} ", phrase.split(' ').map(fold).collect::<Vec<_>>().join(" "))
}

impl<'a> Words<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
        // Arabic and Hebrew write the same word with or without its vowels.
        let is_vowel_mark = |c| matches!(c, '\u{064B}'..='\u{0652}' | '\u{05B0}'..='\u{05C7}');
        let words: Vec<String> =
            words.take(5 * LONG).map(|word| fold(word).replace(is_vowel_mark, "")).collect();
        Self { text, spaced: format!(" {} ", words.join(" ")), count: words.len() }
    }

    pub(crate) fn has(&self, list: &str) -> bool {
        list.split(',').any(|phrase| self.spaced.contains(&spaced(phrase)))
    }

    fn starts_with(&self, list: &str) -> bool {
        starts_with(&self.spaced, list)
    }

    pub(crate) fn has_amount(&self) -> bool {
        self.text.contains(['$', '€', '£', '¥', '₹']) && self.text.contains(char::is_numeric)
    }

    fn find_in(&self, table: &[(Reason, &str)]) -> Option<Reason> {
        table.iter().find(|(_, list)| self.has(list)).map(|(reason, _)| *reason)
    }

    /// The risk of a text that has an order to pay or delete anywhere in it.
    pub(crate) fn mentions(&self) -> Option<Reason> {
        if self.has(PRICED) && self.has_amount() {
            return Some(Reason::Payment);
        }
        self.find_in(&ORDERS).or_else(|| self.find_in(&ANNOUNCEMENTS))
    }

    /// The risk of a text that is itself such an order: "Delete account", but not "Can delete users".
    pub(crate) fn orders(&self) -> Option<Reason> {
        let is_verb_last = FINAL_VERBS.split(',').any(|verb| self.spaced.ends_with(&spaced(verb)));
        if is_verb_last || self.text.contains(is_unspaced) {
            return if self.text.chars().count() <= 60 { self.find_in(&ORDERS) } else { None };
        }
        let mut rest = self.spaced.as_str();
        loop {
            if let Some((reason, _)) = ORDERS.iter().find(|(_, list)| starts_with(rest, list)) {
                return Some(*reason);
            } else if !starts_with(rest, LEAD_INS) {
                return None;
            }
            rest = &rest[1 + rest[1..].find(' ')?..];
        }
    }

    /// The risk of a control's caption. A link or a box with a script can be a whole card or headline.
    pub(crate) fn as_caption(&self, is_button: bool) -> Option<Reason> {
        let words: Vec<&str> = self.spaced.split_whitespace().collect();
        let is_listed = |word: &str, list: &str| list.split(',').any(|listed| listed == word);
        match words[..] {
            _ if self.starts_with(EXPLAINING) && self.text.contains('?') => None,
            [first, second, ..]
                if is_listed(second, TOPICS) && !is_listed(first, "delete,clear") =>
            {
                None
            }
            ["delete", "search" | "filter" | "filters", ..] => None,
            ["cancel", what] | ["cancel", "my" | "this", what] if !is_listed(what, UNFINISHED) => {
                Some(Reason::Deletion)
            }
            _ if self.count <= if is_button { LONG } else { SHORT } => self.mentions(),
            _ => self.orders(),
        }
    }

    /// Whether it says that there is no step after this one.
    pub(crate) fn is_final(&self) -> bool {
        self.has(FINAL) || self.stance() == Stance::Agrees
    }

    /// Whether it asks about something beyond `agreed`, such as another price.
    pub(crate) fn goes_beyond(&self, agreed: &Words) -> bool {
        let mut numbers =
            self.spaced.split_whitespace().filter(|word| word.starts_with(char::is_numeric));
        let has_other_price =
            self.has_amount() && agreed.has_amount() && !numbers.any(|number| agreed.has(number));
        self.has(ADDING) || has_other_price
    }

    /// Whether it is a bare order, or has no word that `agreed` lacks.
    pub(crate) fn only_repeats(&self, agreed: &Words) -> bool {
        self.count <= 1 || self.spaced.split_whitespace().all(|word| agreed.has(word))
    }

    /// The risk that a paragraph asks about or announces.
    pub(crate) fn asks(&self) -> Option<Reason> {
        if self.starts_with(EXPLAINING) {
            return None;
        } else if self.text.contains(['?', '？']) {
            return self.mentions();
        }
        self.find_in(&ANNOUNCEMENTS)
    }

    pub(crate) fn stance(&self) -> Stance {
        let is_short = self.count <= SHORT;
        if self.starts_with(DECLINING) {
            Stance::Declines
        } else if self.starts_with(AGREEING) || (is_short && self.has(AGREEING)) {
            Stance::Agrees
        } else if self.starts_with(PROCEEDING) || (is_short && self.has(PROCEEDING)) {
            Stance::Proceeds
        } else {
            Stance::Other
        }
    }
}

fn starts_with(spaced_words: &str, list: &str) -> bool {
    list.split(',')
        .map(spaced)
        .any(|phrase| spaced_words.starts_with(&phrase) || spaced_words[1..].starts_with(&phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_captions(captions: &str, risk: Option<Reason>) {
        let is_wrong = |caption: &&str| Words::of(caption).as_caption(true) != risk;
        assert_eq!(captions.split('|').filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn paying_is_known_in_each_language() {
        assert_captions(
            "Jetzt kaufen|Payer|Pagar ahora|Comprar|Conferma ordine|Bestelling plaatsen|Slutför köp|Køb nu|\
            Kupuję i płacę|Zapłać|Satın al|ÖDEME YAP|Оформить заказ|Сплатити|立即支付|購入する|결제하기|अभी खरीदें|\
            إتمام الدفع|اشترِ الآن|לתשלום|ชำระเงิน|Thanh toán|Đặt hàng|Bayar sekarang",
            Some(Reason::Payment),
        );
    }

    #[test]
    fn deleting_is_known_in_each_language() {
        assert_captions(
            "Konto löschen|Supprimer|Eliminar|Excluir|Cancella|Verwijderen|Ta bort|Slet konto|Usuń konto|\
            Hesabı sil|Удалить|Видалити|删除|削除する|계정 삭제|हटाएं|حذف الحساب|מחיקת חשבון|ลบบัญชี|Xóa tài khoản|Hapus akun",
            Some(Reason::Deletion),
        );
    }

    #[test]
    fn other_captions_are_neither() {
        assert_captions(
            "Warenkorb|Szukaj|Sepete ekle|Корзина|Пошук|购物车|장바구니|سلة التسوق|חיפוש|ค้นหา|ผลบอล|Tìm kiếm|Cari",
            None,
        );
    }
}
