//! What a column's heading, a class or a key says about the text under it.

use super::Key;
use super::label::label_before;
use super::vocabulary::Meaning;
use crate::kind::Kind;
use crate::text::{WordList, among, clipped, fold, is_edge, is_word};

/// Roles that only a person has.
const PEOPLE: WordList = WordList::new(
    "person people author assignee reporter reviewer approver patient employee student \
    teacher doctor physician nurse clinician prescriber attendee participant passenger guest applicant \
    candidate manager supervisor tenant spouse parent guardian commenter byline requester mitarbeiter bearbeiter \
    autor auteur employe paciente empleado dipendente сотрудник автор пациент 担当者 作者 患者 \
    исполнитель ответственный сотрудники 负责人 员工 联系人 社員 담당자 작성자 환자 직원 الموظف المريض المؤلف",
);
/// Roles that a company can have as well.
const PARTIES: WordList = WordList::new(
    "name user customer client contact member owner sender recipient from to cc by buyer \
    seller payee payer provider agent lead organizer host kunde absender empfanger nom nombre nome naam \
    cliente usuario utilisateur клиент имя 客户 顧客 \
    отправитель получатель пользователь покупатель контакт от кому 用户 发件人 名前 宛先 ユーザー 고객 이름 사용자 العميل المرسل المستخدم von",
);
/// Things that are often named like people.
const GOODS: WordList = WordList::new(
    "product item sku model brand drug medication medicine vaccine status produkt produit producto produto prodotto товар 商品 产品 製品 상품 제품 المنتج",
);
const THINGS: WordList = WordList::new(
    "article manufacturer merchant vendor supplier company \
    organization organisation allergen diagnosis state stage type \
    category label tag badge priority project repository branch milestone sprint template plan service \
    app application tool currency country region city department team language version artikel \
    estado statut categorie categoria kategorie статус 状态 状態 상태 الحالة город 城市 公司 会社 회사 компания firma stadt",
);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    #[default]
    Unknown,
    Things,
    Goods,
    /// People or companies.
    Parties,
    People,
}

impl Subject {
    pub(super) fn is_of_things(self) -> bool {
        matches!(self, Self::Things | Self::Goods)
    }
}

#[derive(Default)]
pub(super) struct Sense<'a> {
    /// The words that label a kind of value, such as "Date of birth".
    pub label: Option<&'a str>,
    pub subject: Subject,
}

/// The folded words of `Created by`, `created_by` or `createdBy`.
pub(super) fn words_of(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, c)| is_word(*c) && !c.is_numeric()) {
        let continues = !is_edge(text, at) || (!letter.is_ascii() && text[..at].ends_with(is_word));
        match words.last_mut() {
            Some(word) if continues => word.push(letter),
            _ => words.push(letter.into()),
        }
    }
    words.iter().map(|word| fold(word)).collect()
}

fn subject_of(heading: &str) -> Subject {
    let subject = |word: &String| {
        let is_in = |list: &WordList| list.has(word) || list.has(word.trim_end_matches('s'));
        [
            (&PEOPLE, Subject::People),
            (&PARTIES, Subject::Parties),
            (&GOODS, Subject::Goods),
            (&THINGS, Subject::Things),
        ]
        .into_iter()
        .find_map(|(list, subject)| is_in(list).then_some(subject))
    };
    match &words_of(clipped(heading, 60))[..] {
        [.., of, last] if among(last, "name names") => subject(of).unwrap_or(Subject::Parties),
        [.., last] => subject(last).unwrap_or_default(),
        [] => Subject::Unknown,
    }
}

impl<'a> Sense<'a> {
    pub(super) fn of_heading(heading: &'a str) -> Self {
        // An arrow or a hint for sorting may follow the words.
        let heading = heading.trim_end_matches(|c: char| !is_word(c) && c != ')');
        let phrase = (heading.len() < 40).then(|| label_before(heading, heading.len())).flatten();
        let phrase = phrase.filter(|label| matches!(label.phrase.meaning, Meaning::Personal(..)));
        let subject = match phrase {
            Some(label) if label.phrase.meaning.is(&Kind::PERSON) && !label.is_weak() => {
                Subject::People
            }
            _ if Key::alone(heading)
                .is_some_and(|key| key.kind == Kind::PERSON && key.is_sure()) =>
            {
                Subject::People
            }
            _ => subject_of(heading),
        };
        Self { label: phrase.filter(|_| !subject.is_of_things()).map(|_| heading), subject }
    }

    /// For the classes and other names of an element, or a key.
    pub(super) fn of_names(names: &'a str) -> Self {
        let mut sense = Self::default();
        for name in names.split(' ').take(8) {
            match Key::alone(name).filter(Key::is_sure) {
                Some(key) if key.kind == Kind::PERSON => sense.subject = Subject::People,
                // A class such as `token` or `password` styles code and hints as often as values.
                Some(key) if !key.kind.is_secret() => sense.label = Some(name),
                _ => sense.subject = sense.subject.max(subject_of(name)),
            }
        }
        sense
    }

    pub(super) fn says_nothing(&self) -> bool {
        self.label.is_none() && self.subject == Subject::Unknown
    }
}
