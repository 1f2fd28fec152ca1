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

const GENERAL_WORDS: &str = "general corporate|corporate purpose*|general business|business purpose*|\
    general purpose*|lawful purpose*|lawful corporate|general company|general partnership|general and working|\
    corporate needs";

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
        "margin stock|margin loan*|margin call*|on margin|speculat*|crypto*|bitcoin*|digital asset*|gambl*|wager*|\
         betting|publicly traded|listed share*|listed equit*|listed stock|listed securities|exchange listed|nasdaq|\
         nyse|marketable securities|securities trading|trading in|trading position*|derivative*|futures|brokerage|\
         stock exchange|listed on|traded on|publicly listed|quoted shares|open market purchase*|share portfolio|\
         equity portfolio",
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
            "personal|household purpose*|family purpose*|yacht*|private jet|private residence|holiday home|\
             vacation home|villa",
            "personal|household",
        )
    },
    Use {
        except: "customer acquisition|content acquisition|talent acquisition|acquisition of equipment|\
            acquisition of inventory|acquisition of machinery|acquisition of raw|acquisition of plant|\
            acquire equipment|acquire inventory|acquire machinery|inventory acquisition|equipment acquisition",
        ..of(
            Standing::Special,
            "an acquisition",
            "acqui*|takeover*|take over|merger*|buyout|buy out|tender offer|purchase price|target share*|\
             target company|bolt on|earn out*|earnout*|deferred consideration|share capital|shares of|shares in|\
             stake in|stock of|equity interest*|competitor|rival|purchase of the business|purchase of a business|\
             buy a business|buy a company|purchase of a company|the sellers|voting shares|membership interest*|\
             controlling interest|majority interest|minority interest",
            "acqui*|merger*|purchase price|target shares",
        )
    },
    Use {
        except: "distribution cent*|distribution facilit*|distribution network*|distribution cost*|\
            distribution hub*|distribution warehouse*|distribution expense*|distribution capacity|\
            distribution equipment|and distribution",
        ..of(
            Standing::Special,
            "a payment to shareholders",
            "dividend*|distribution*|return of capital|return capital|recapitali*|restricted payment*|\
             shareholder loan*|to its shareholders|to our shareholders|to shareholders|to the shareholders|sponsor*|\
             monitoring fee*|upstream*|to the investor*|to the parent|to its parent|to our parent|topco|\
             to its owner*|to the owner*|management fee*",
            "dividend*|distribution*|restricted payment*|permitted payment*",
        )
    },
    BUYBACK,
    Use {
        except: "capital investment*|investment in plant|investment in equipment|investment in machinery|\
            investment in inventory|investment in working|investment in research|invest in equipment|\
            invest in research",
        ..of(
            Standing::Special,
            "an investment or a loan to another",
            "invest|investing|investment*|joint venture*|on lend*|onlend*|lend to|loan to|loans to|\
             capital contribution*|equity injection|onward remit*|onward transfer*|on lent|remittance to|upstream*",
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
        "refinanc*|repay*|prepay*|redeem*|redemption|retire|retiring|pay off|pay down|maturing|existing debt|\
         existing indebtedness",
        "refinanc*|repayment of indebtedness|repayment of any indebtedness|repay indebtedness|repay existing|\
         repay the|repay all|repayment of existing|repayment of debt|repay debt|repay certain",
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
            "capital expenditure*|capex|capital spending|capital investment*|capital project*|capital improvement*|\
             equipment|machinery|tooling|construct*|build|building|buildout|fit out|refurbish*|renovat*|upgrad*|\
             moderni*|expansion|expand*|new plant|production line*|data cent*|fleet|vehicles|servers|infrastructure|\
             fixed assets|installation|new warehouse|new factory",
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
        "fees and expenses|fees and costs|fees costs|costs and expenses|transaction cost*|transaction fee*|\
         transaction expenses|closing cost*",
        "fees|transaction cost*|acquisition costs",
    ),
    of(
        Standing::Ordinary,
        "working capital",
        "working capital|payroll|wages|salar*|inventor*|raw material*|materials|components|supplier*|supplies|\
         vendor*|payables|receivable*|trade creditors|operating|operational|operations|overhead*|running costs|\
         day to day|ordinary course|liquidity|cash flow|cash management|cash needs|seasonal|rent|utilities|tax|\
         taxes|vat|insurance premium*|marketing|advertising|freight|fuel|restock*|stock purchases|purchase of stock|\
         purchases of stock|stock build|build stock|trading stock|production costs|maintenance",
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
