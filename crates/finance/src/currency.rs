use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::exact::Exact;
use crate::{Centre, FinanceError, Result};

/// ISO 4217 codes by their decimal places, with CNH, the market's code for the offshore yuan.
const CODES: [(u32, &str); 3] = [
    (
        2,
        "USD EUR GBP AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD \
         CDF CHF CNH CNY COP CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB FJD FKP GEL GHS GIP GMD GTQ GYD HKD HNL HRK HTG \
         HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR \
         MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP \
         SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH UYU UZS VES WST XCD XCG YER ZAR ZMW ZWG",
    ),
    (0, "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF"),
    (3, "BHD IQD JOD KWD LYD OMR TND"),
];

/// A currency, written as its ISO code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency {
    code: &'static str,
    minor_units: u32,
}

impl Currency {
    pub const USD: Self = Self { code: "USD", minor_units: 2 };
    pub const EUR: Self = Self { code: "EUR", minor_units: 2 };
    pub const GBP: Self = Self { code: "GBP", minor_units: 2 };

    pub fn code(self) -> &'static str {
        self.code
    }

    /// The decimal places of the smallest coin: 2 for dollars, 0 for yen.
    pub fn minor_units(self) -> u32 {
        self.minor_units
    }

    /// Rounds to the smallest coin, a half going away from zero. The result prints with all its places.
    pub fn round(self, amount: Decimal) -> Decimal {
        let mut rounded = amount.rounded(self.minor_units);
        rounded.rescale(self.minor_units);
        rounded
    }

    /// Where payments in this currency settle, if there is a calendar for that place.
    pub fn home_centre(self) -> Option<Centre> {
        match self {
            Self::USD => Some(Centre::UsFed),
            Self::GBP => Some(Centre::London),
            Self::EUR => Some(Centre::Target),
            _ => None,
        }
    }
}

impl FromStr for Currency {
    type Err = FinanceError;

    fn from_str(text: &str) -> Result<Self> {
        CODES
            .iter()
            .flat_map(|&(minor_units, codes)| codes.split(' ').map(move |code| Self { code, minor_units }))
            .find(|currency| currency.code.eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| FinanceError::UnknownCurrency(text.to_owned()))
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code)
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code)
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
