//! The words of postal addresses, in the languages of Europe, the Americas and India.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::detect::words::lexicon::hash;
use crate::detect::words::tokens::Token;

/// Ends a street's name, after the house number: "12 High Street".
pub(super) const SUFFIX: u16 = 1;
/// Does so too, but is also an ordinary word, so it needs a capital.
pub(super) const MILD_SUFFIX: u16 = 2;
/// Ends so many other names that it needs more of an address around it.
pub(super) const WEAK_SUFFIX: u16 = 4;
/// Begins a street's name: "rue de la Paix", "Calle Mayor".
pub(super) const PREFIX: u16 = 8;
/// Ends a street's name, before the house number: "Berliner Straße 5".
pub(super) const POSTFIX: u16 = 16;
/// Stands inside a street's name in lower case.
pub(super) const PARTICLE: u16 = 32;
pub(super) const UNIT: u16 = 64;
/// A unit word that means nothing else.
pub(super) const DWELLING: u16 = 128;
/// "No." before a number.
pub(super) const NUMBER: u16 = 256;
pub(super) const DIRECTION: u16 = 512;
/// Says that an address is about to come.
pub(super) const CUE: u16 = 1024;
pub(super) const BOX: u16 = 2048;
/// A month, a weekday or a unit of measure: beside it, a number is no house number.
pub(super) const NEVER: u16 = 4096;
/// Begins a street's name, but has other uses: "Via", "Place", "Am".
pub(super) const MILD_PREFIX: u16 = 8192;

const WORDS: &[(u16, &str)] = &[
    (
        SUFFIX,
        "street road avenue boulevard blvd ave rd parkway pkwy hwy crescent cres expressway \
        turnpike marg nagar salai colony vihar enclave chowk gali मार्ग रोड नगर",
    ),
    (
        MILD_SUFFIX,
        "st str dr drive lane ln way court ct place pl terrace ter circle cir close \
        highway trail trl square sq mews gardens grove row alley plaza loop pike broadway quay wharf \
        parade esplanade freeway av layout",
    ),
    (
        WEAK_SUFFIX,
        "park hill hills green view walk rise gate crossing heights ridge point run path \
        cross main manor meadows landing bypass estate apartments towers residency society cove bend",
    ),
    (
        PREFIX,
        "rue chemin impasse allee quai calle avenida avda paseo carrera carretera camino \
        calzada plaça carrer rambla passeig rua travessa alameda estrada rodovia praca viale piazza \
        piazzale corso vicolo strada ul ulica aleja osiedle bulevardul calea jalan jl jln ул улица \
        проспект пр переулок οδος λεωφορος πλατεια",
    ),
    (
        MILD_PREFIX,
        "via avenue av boulevard bd bv place plaza route cours largo ronda al pl os str \
        c r am im auf",
    ),
    (
        POSTFIX,
        "straße str weg gasse platz allee ring damm ufer chaussee straat laan plein gracht kade \
        vej gade gata gatan vagen vag vei veien vegen gate plads katu tie utca u ut utja korut krt \
        rakpart rkp ter tee mnt maantee pst iela gatve ulice ulica namesti nam cesta trg terrasse caddesi cad cd sk mah \
        sokak sok mahallesi bulvari street road",
    ),
    (
        PARTICLE,
        "de del della delle dei degli di da do dos das du des la le les los las el l d y e \
        van der den von of the san santa nad pod sur upon am im en",
    ),
    (
        UNIT,
        "unit floor fl room rm building bldg block sector phase plot house door tower wing dept \
        lot etage stock wohnung batiment piso puerta andar bloco sala interno box psc",
    ),
    (UNIT | DWELLING, "apt apartment suite ste flat appt appartement apto depto"),
    (NUMBER, "no nr n num numero д дом"),
    (DIRECTION, "n s e w ne nw se sw north south east west"),
    (
        CUE,
        "address addresses addr live lives lived living reside resides residing located moved \
        moving deliver delivered delivery ship shipped shipping mail mailed mailing billing \
        adresse anschrift wohne wohnt wohnhaft habite direccion vive vivo endereco moro mora \
        indirizzo adres पता office corner",
    ),
    (BOX, "postfach postbus postboks apartado bp pob pobox"),
    (
        NEVER,
        "january february march april june july august september october november december jan \
        feb apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday \
        sunday am pm gb mb kb km mph miles minutes hours days years percent million billion page \
        chapter version figure table season episode",
    ),
];

/// Endings of one-word street names, as in Hauptstraße and Mannerheimintie.
const ENDINGS: &str = "straße strasse str weg gasse platz allee damm ufer straat laan plein gracht \
    kade dijk dreef singel steenweg vej gade stræde vænget gatan vägen gränd torget veien vegen gata \
    stien katu ntie kuja polku braut vegur stræti";

/// The classes of a token, as bits.
#[inline]
pub(super) fn classes(token: &Token) -> u16 {
    static TABLE: LazyLock<HashMap<u32, u16>> = LazyLock::new(|| {
        let mut table = HashMap::default();
        for (class, words) in WORDS {
            for word in words.split(' ') {
                *table.entry((hash(word) >> 32) as u32).or_default() |= class;
            }
        }
        table
    });
    TABLE.get(&token.hash).copied().unwrap_or(0)
}

pub(super) fn is_compound_street(word: &str) -> bool {
    let ends_with = |ending: &str| {
        word.len() >= ending.len() + 3
            && word.as_bytes()[word.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
    };
    word.len() > 5 && ENDINGS.split(' ').any(ends_with)
}
