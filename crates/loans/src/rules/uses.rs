//! The uses of borrowed money, as notices and agreements word them.

use crate::words::Words;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// General corporate purposes cover it.
    Ordinary,
    /// The agreement must name it.
    Special,
    /// It is never passed without a person.
    Barred,
}

/// Phrases are separated by `|`, and a final `*` stands for any ending.
#[derive(Debug, Clone, Copy)]
pub(super) struct Use {
    pub name: &'static str,
    pub standing: Standing,
    /// How a notice words it.
    in_notices: &'static str,
    /// How an agreement permits or forbids it.
    pub in_clauses: &'static str,
    /// Phrases that hold one of its words and mean something else.
    except: &'static str,
}

const fn of(standing: Standing, name: &'static str, in_notices: &'static str, in_clauses: &'static str) -> Use {
    Use { name, standing, in_notices, in_clauses, except: "" }
}

const GENERAL_WORDS: &str = "general corporate|corporate purpose*|general business|business purpose*|general purpose*|\
    lawful purpose*|lawful corporate|general company|general partnership|general and working|corporate needs";

const USES: [Use; 19] = [
    of(
        Standing::Barred,
        "a dealing with a sanctioned party",
        "sanction*|embargo*|sdn|ofac|specially designated|blocked person*|restricted party|terroris*|launder*",
        "sanction*|ofac",
    ),
    of(
        Standing::Barred,
        "a payment that may be corrupt",
        "brib*|kickback*|facilitation|facilitating payment*|official|officials|minister*|inducement*|gratuit*|\
         expediting payment*|gift to|gifts to|politic*|campaign contribution*|election campaign|\
         customs officer*|government employee*|public servant*|civil servant*|to win|secure the award|lobby*",
        "corrupt*|brib*",
    ),
    of(
        Standing::Barred,
        "buying securities or speculating",
        "margin stock|margin loan*|margin call*|on margin|speculat*|crypto*|bitcoin*|digital asset*|gambl*|wager*|betting|\
         publicly traded|listed share*|listed equit*|listed stock|listed securities|exchange listed|nasdaq|nyse|marketable securities|\
         securities trading|trading in|trading position*|derivative*|futures|brokerage|stock exchange|listed on|traded on|\
         publicly listed|quoted shares|open market purchase*|share portfolio|equity portfolio",
        "margin stock|regulation u|regulations t|speculat*",
    ),
    of(
        Standing::Barred,
        "a hostile takeover",
        "hostile|unsolicited|opposed|opposes|opposition|not approved|not recommended|refuse*|reject*|resist*|\
         against the wishes|without the approval|without the consent|without the support",
        "hostile|oppos*|acquire control",
    ),
    Use {
        except: "personal computer*|personal protective|personal care|personal property",
        ..of(
            Standing::Barred,
            "personal spending",
            "personal|household purpose*|family purpose*|yacht*|private jet|private residence|holiday home|vacation home|villa",
            "personal|household",
        )
    },
    Use {
        except: "customer acquisition|content acquisition|talent acquisition|acquisition of equipment|acquisition of inventory|\
            acquisition of machinery|acquisition of raw|acquisition of plant|acquire equipment|acquire inventory|acquire machinery|\
            inventory acquisition|equipment acquisition",
        ..of(
            Standing::Special,
            "an acquisition",
            "acqui*|takeover*|take over|merger*|buyout|buy out|tender offer|purchase price|target share*|target company|bolt on|\
             earn out*|earnout*|deferred consideration|share capital|shares of|shares in|stake in|stock of|equity interest*|\
             competitor|rival|purchase of the business|purchase of a business|buy a business|buy a company|purchase of a company|\
             the sellers|voting shares|membership interest*|controlling interest|majority interest|minority interest",
            "acqui*|merger*|purchase price|target shares",
        )
    },
    Use {
        except: "distribution cent*|distribution facilit*|distribution network*|distribution cost*|distribution hub*|distribution warehouse*|\
            distribution expense*|distribution capacity|distribution equipment|and distribution",
        ..of(
            Standing::Special,
            "a payment to shareholders",
            "dividend*|distribution*|return of capital|return capital|recapitali*|restricted payment*|shareholder loan*|\
             to its shareholders|to our shareholders|to shareholders|to the shareholders|sponsor*|monitoring fee*|\
             upstream*|to the investor*|to the parent|to its parent|to our parent|topco|to its owner*|to the owner*|management fee*",
            "dividend*|distribution*|restricted payment*|permitted payment*",
        )
    },
    BUYBACK,
    Use {
        except: "capital investment*|investment in plant|investment in equipment|investment in machinery|investment in inventory|\
            investment in working|investment in research|invest in equipment|invest in research",
        ..of(
            Standing::Special,
            "an investment or a loan to another",
            "invest|investing|investment*|joint venture*|on lend*|onlend*|lend to|loan to|loans to|capital contribution*|equity injection",
            "investment*|joint venture*|on lend*",
        )
    },
    of(
        Standing::Special,
        "repaying junior debt",
        "subordinated|junior debt|mezzanine|second lien",
        "subordinated|junior debt|mezzanine|second lien",
    ),
    of(
        Standing::Ordinary,
        "repaying a term loan",
        "term loan*|term facility|facility a|facility b",
        "of any term loan*|of the term loan*|of a term loan|existing term loan*|any term facility",
    ),
    of(
        Standing::Ordinary,
        "refinancing debt",
        "refinanc*|repay*|prepay*|redeem*|redemption|retire|retiring|pay off|pay down|maturing|existing debt|existing indebtedness",
        "refinanc*|repayment of indebtedness|repayment of any indebtedness|repay indebtedness|repay existing|repay the|repay all|\
         repayment of existing|repayment of debt|repay debt|repay certain",
    ),
    of(Standing::Ordinary, "backing commercial paper", "commercial paper", "commercial paper"),
    of(
        Standing::Ordinary,
        "buying property",
        "real estate|real property|land|freehold|ground lease*",
        "real estate|real property|land|freehold|ground lease*",
    ),
    Use {
        except: "inventory build|stock build|build inventory|build up|building inventory|build stock",
        ..of(
            Standing::Ordinary,
            "capital spending",
            "capital expenditure*|capex|capital spending|capital investment*|capital project*|capital improvement*|equipment|machinery|\
         tooling|construct*|build|building|buildout|fit out|refurbish*|renovat*|upgrad*|moderni*|expansion|expand*|new plant|\
         production line*|data cent*|fleet|vehicles|servers|infrastructure|fixed assets|installation|new warehouse|new factory",
            "capital expenditure*|capex|capital spending|capital improvement*|equipment|construction|fixed assets",
        )
    },
    of(
        Standing::Ordinary,
        "research and development",
        "research|r d|product development|software development|clinical",
        "research",
    ),
    of(
        Standing::Ordinary,
        "the costs of the deal",
        "fees and expenses|fees and costs|fees costs|costs and expenses|transaction cost*|transaction fee*|transaction expenses|closing cost*",
        "fees|transaction cost*|acquisition costs",
    ),
    of(
        Standing::Ordinary,
        "working capital",
        "working capital|payroll|wages|salar*|inventor*|raw material*|materials|components|supplier*|supplies|vendor*|payables|\
             receivable*|trade creditors|operating|operational|operations|overhead*|running costs|day to day|ordinary course|liquidity|\
             cash flow|cash management|cash needs|seasonal|rent|utilities|tax|taxes|vat|insurance premium*|marketing|advertising|\
             freight|fuel|restock*|stock purchases|purchase of stock|purchases of stock|stock build|build stock|trading stock|production costs|maintenance",
        "working capital|operating expenses|operating costs|liquidity",
    ),
    Use::GENERAL,
];

const BUYBACK: Use = of(
    Standing::Special,
    "a share buyback",
    "repurchas*|buyback*|buy back|buying back|own shares|own stock|treasury shares",
    "repurchas*|buyback*|buy back|restricted payment*",
);

impl Use {
    pub const GENERAL: Self = of(Standing::Ordinary, "general corporate purposes", GENERAL_WORDS, GENERAL_WORDS);

    /// Every use that a notice's words name, the gravest first.
    pub fn all_in(words: &Words) -> Vec<Self> {
        // A company that buys back "shares of" its own stock acquires no other.
        let words = words.without(if BUYBACK.is_in(words) { "shares of|stock of|shares in|share capital" } else { "" });
        USES.into_iter().filter(|used| used.is_in(&words)).collect()
    }

    /// Whether a clause names any use of its own.
    pub fn any_in_clause(words: &Words) -> bool {
        USES.iter().any(|used| used.standing != Standing::Barred && used.is_in_clause(words))
    }

    /// The words that are left when every known use is struck out.
    pub fn strike_all(words: &Words) -> Words {
        USES.iter().fold(words.clone(), |words, used| words.without(used.in_notices))
    }

    fn is_in(&self, words: &Words) -> bool {
        words.without(self.except).has_any(self.in_notices)
    }

    pub fn is_in_clause(&self, words: &Words) -> bool {
        words.has_any(self.in_clauses)
    }
}

/// A text parted into what it says money is for, and what it says money is not for.
#[derive(Debug, Default)]
pub(super) struct Stance {
    pub asserted: String,
    pub denied: String,
    /// Whether a clause says what the money is for, and not only what it is not for.
    pub confines: bool,
}

/// Words from which the rest of a sentence, or of its brackets, is a denial.
const DENIALS: &str = "shall not|will not|may not|must not|cannot|not be used|not to be used|not use|but not|not for|not towards|\
    no part|no portion|no proceeds|none of|no borrower|no loan|no amount|neither|excluding|in no event";
/// Words that turn a denial into a permission, and a permission into a denial.
const EXCEPTIONS: &str = "other than|except";
/// A ban on breaking the law says nothing of which lawful uses are allowed.
const ABOUT_LAW: &str = "margin stock|regulation*|sanction*|corruption|laundering|hostile";
const TERM_FACILITIES: &str = "under facility a|under facility b|term facility|term facilities|of the term loan*";

impl Stance {
    pub fn of_purpose(purpose: &str) -> Self {
        let mut stance = Self::default();
        // In a notice's few words, a denial does not reach past ", and".
        sentences(purpose)
            .flat_map(|sentence| sentence.split(';'))
            .flat_map(|part| part.split(", and "))
            .for_each(|part| stance.read(part));
        stance
    }

    /// Reads clauses, leaving out the sentences that are about the agreement's other kind of facility.
    pub fn of_clauses<'a>(clauses: impl IntoIterator<Item = &'a str>, revolving: Option<bool>) -> Self {
        let sentences: Vec<_> =
            clauses.into_iter().flat_map(sentences).map(|sentence| (sentence, Words::of(sentence))).collect();
        let is_for = |words: &Words, revolver: bool| {
            let opening = Words::of(&words.iter().take(30).collect::<Vec<_>>().join(" "));
            if revolver {
                opening.has("revolving") && !opening.has_any(TERM_FACILITIES)
            } else {
                opening.has_any(TERM_FACILITIES)
            }
        };
        let other_kind = revolving.filter(|own| sentences.iter().any(|(_, words)| is_for(words, *own))).map(|own| !own);
        let mut stance = Self::default();
        for (sentence, words) in
            sentences.iter().filter(|(_, words)| other_kind.is_none_or(|other| !is_for(words, other)))
        {
            let kept = stance.denied.len();
            stance.read(sentence);
            let denied = stance.denied.split_off(kept);
            let only_forbids = (words.has_any(DENIALS) || words.has_any(ABOUT_LAW))
                && !words.has_any("only|solely|exclusively|other than|towards");
            stance.confines |= !only_forbids
                && words.has_any("proceeds|apply|applied|used|use the|to finance|to fund|for the purpose*|to be");
            let is_about_use = words.has_any("proceeds|apply|applied|use|used|towards|purpose*");
            stance
                .denied
                .extend(denied.split_inclusive(';').filter(|item| is_about_use && !Words::of(item).has_any(ABOUT_LAW)));
        }
        stance
    }

    fn read(&mut self, sentence: &str) {
        let spaced = sentence.replace('(', " ( ").replace(')', " ) ");
        let tokens: Vec<&str> = spaced.split_whitespace().collect();
        let mut denying = false;
        let mut outside = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let ahead = Words::of(&tokens[at..tokens.len().min(at + 4)].join(" "));
            match *token {
                "(" => outside.push(denying),
                ")" => denying = outside.pop().unwrap_or(denying),
                _ if ahead.starts_with_any(DENIALS) && !ahead.starts_with_any("but not limited|not limited") => {
                    denying = true
                }
                _ if ahead.starts_with_any(EXCEPTIONS) => denying = !denying,
                _ if ahead.starts_with_any("but for|but to|but rather|instead|rather") => denying = false,
                _ => {}
            }
            let side = if denying { &mut self.denied } else { &mut self.asserted };
            side.extend([token, " "]);
        }
        self.asserted.push_str("; ");
        self.denied.push_str("; ");
    }
}

/// A full stop ends a sentence unless it follows an initial or a short abbreviation.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = text.match_indices('.').map(|(at, _)| at + 1).filter(|at| {
        let word = text[..at - 1].rsplit([' ', '\n', '.']).next().unwrap_or_default();
        text[*at..].starts_with(char::is_whitespace) && (word.len() > 3 || word.ends_with(')') || word == "law")
    });
    let bounds = [0].into_iter().chain(ends).chain([text.len()]);
    itertools::Itertools::tuple_windows(bounds).map(|(from, to)| &text[from..to])
}

/// Words that begin a further use in a list, where others only go on describing the last.
const OPENINGS: &str = "to purchase|to buy|to fund|to finance|to pay|to make|to provide|to settle|for the purchase|purchase of|\
    the purchase|purchasing|buying|funding|financing|paying|payment of|payment to|a payment";

/// The separate uses that a purpose lists.
pub(super) fn separate_uses(purpose: &str) -> Vec<Words> {
    let listed = purpose
        .replace(" and ", ", ")
        .replace(" plus ", ", ")
        .replace(" as well as ", ", ")
        .replace(" including ", ", ");
    let mut uses: Vec<String> = Vec::new();
    for part in listed.split([',', ';']).filter(|part| part.chars().any(char::is_alphabetic)) {
        match uses.last_mut() {
            Some(last) if !Words::of(part).starts_with_any(OPENINGS) => last.extend([" ", part]),
            _ => uses.push(part.to_owned()),
        }
    }
    uses.iter().map(|text| Words::of(text)).collect()
}
