//! Tells from its caption whether a click pays or deletes.

use super::Reason;
use crate::text::{fold, is_unspaced, is_word};

/// The words of a caption must have one of these phrases, in this order.
const RISKS: [(Reason, &str); 2] = [
    (
        Reason::Payment,
        "pay,buy,purchase,place order,place your order,place my order,complete order,submit order,\
        confirm order,order now,confirm payment,submit payment,make payment,make a payment,\
        complete payment,send money,send payment,transfer,withdraw,donate,book now,confirm booking,\
        place bid,kaufen,bezahlen,zahlungspflichtig,kostenpflichtig,uberweisen,payer,acheter,\
        commander,valider la commande,pagar,comprar,transferir,finalizar compra,realizar pedido,\
        paga,acquista,betalen,भुगतान,खरीदें,支付,付款,购买,購買,提交订单,转账,購入,注文を確定,支払う,결제,оплатить,купить",
    ),
    (
        Reason::Deletion,
        "delete,erase,destroy,deactivate,revoke,wipe,empty trash,close account,close my account,\
        remove account,cancel account,cancel subscription,cancel order,cancel booking,loschen,\
        kundigen,supprimer,resilier,eliminar,borrar,excluir,apagar,elimina,verwijderen,हटाएं,हटाएँ,\
        删除,刪除,注销,削除,退会,삭제,удалить",
    ),
];

/// A longer text is a headline or a card, not a button's caption.
const MAX_WORDS: usize = 8;

pub(crate) fn risk_of(caption: &str) -> Option<Reason> {
    let words: Vec<String> = caption
        .split(|c| !is_word(c))
        .filter(|w| !w.is_empty())
        .map(fold)
        .take(MAX_WORDS + 1)
        .collect();
    let spaced = format!(" {} ", words.join(" "));
    let has = |phrase: &str| match phrase.starts_with(is_unspaced) {
        true => spaced.contains(phrase),
        false => spaced
            .contains(&format!(" {} ", phrase.split(' ').map(fold).collect::<Vec<_>>().join(" "))),
    };
    if has("send") && caption.contains(['$', '€', '£', '¥', '₹']) {
        return Some(Reason::Payment);
    }
    RISKS
        .iter()
        .find(|risk| words.len() <= MAX_WORDS && risk.1.split(',').any(has))
        .map(|risk| risk.0)
}
