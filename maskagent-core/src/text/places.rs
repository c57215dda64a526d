//! The names of countries and states. A row is a code and its names, joined by `|`.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::fold;

/// The states and provinces of the US, Canada, Australia and India.
const STATES: &str = "AL|Alabama,AK|Alaska,AZ|Arizona,AR|Arkansas,CA|California,CO|Colorado,\
    CT|Connecticut,DE|Delaware,DC|District of Columbia,FL|Florida,GA|Georgia,HI|Hawaii,ID|Idaho,\
    IL|Illinois,IN|Indiana,IA|Iowa,KS|Kansas,KY|Kentucky,LA|Louisiana,ME|Maine,MD|Maryland,\
    MA|Massachusetts,MI|Michigan,MN|Minnesota,MS|Mississippi,MO|Missouri,MT|Montana,NE|Nebraska,\
    NV|Nevada,NH|New Hampshire,NJ|New Jersey,NM|New Mexico,NY|New York,NC|North Carolina,\
    ND|North Dakota,OH|Ohio,OK|Oklahoma,OR|Oregon,PA|Pennsylvania,PR|Puerto Rico,RI|Rhode Island,\
    SC|South Carolina,SD|South Dakota,TN|Tennessee,TX|Texas,UT|Utah,VT|Vermont,VA|Virginia,\
    WA|Washington,WV|West Virginia,WI|Wisconsin,WY|Wyoming,AB|Alberta,BC|British Columbia,\
    MB|Manitoba,NB|New Brunswick,NL|Newfoundland and Labrador,NS|Nova Scotia,NU|Nunavut,ON|Ontario,\
    PE|Prince Edward Island,QC|Quebec,SK|Saskatchewan,YT|Yukon,NSW|New South Wales,VIC|Victoria,\
    QLD|Queensland,TAS|Tasmania,SA|South Australia,Western Australia,NT|Northern Territory,\
    ACT|Australian Capital Territory,Andhra Pradesh,Assam,Bihar,Chhattisgarh,Goa,Gujarat,Haryana,\
    Himachal Pradesh,Jharkhand,Karnataka,Kerala,Madhya Pradesh,Maharashtra,Odisha,Punjab,Rajasthan,\
    Tamil Nadu,Telangana,Uttar Pradesh,Uttarakhand,West Bengal";

type Table = LazyLock<HashMap<String, &'static str>>;

fn table(rows: impl Iterator<Item = &'static str>) -> HashMap<String, &'static str> {
    rows.flat_map(|row| row.split('|').map(move |name| (fold(name), row))).collect()
}

/// All the names of the country called `name`.
pub(crate) fn country(name: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    static TABLE: Table = LazyLock::new(|| table(include_str!("countries.txt").lines().skip(1)));
    TABLE.get(&fold(name)).map(|row| row.split('|'))
}

/// All the names of the state called `name`.
pub(crate) fn state(name: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    static TABLE: Table = LazyLock::new(|| table(STATES.split(',')));
    TABLE.get(&fold(name)).map(|row| row.split('|'))
}
