//! Pricing grids: tables of rates by level, read from the positions of their words.

use itertools::Itertools;
use loans::reading::PricingLevel;
use rust_decimal::Decimal;

use super::pricing::{Charge, pricing_entries};
use super::table::{Cell, column_of, tables};
use crate::agreement::entries::Style;
use crate::agreement::scope::{Benchmark, COMMITMENT_FEE, Facility, Fit, Focus, Product};
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Text};

const CAPTION_WORDS_MAX: usize = 60;
const GRID_WORDS_MAX: usize = 450;
pub const LEVEL: &str = "level|tier|category|status";

pub struct Grids(pub Vec<Grid>);

pub struct Grid {
    pub words: Run,
    pub levels: Vec<Level>,
    series: Vec<Series>,
}

pub struct Level {
    /// Its number, where it prints one.
    pub number: Option<usize>,
    name: String,
    condition: String,
    words: Run,
}

/// One rate at every level: a column, or a row when the levels run across.
struct Series {
    cells: Vec<Cell>,
    caption: Vec<usize>,
    kind: Option<Kind>,
    /// Only the sizes of its rates say what it is.
    inferred: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Margin,
    BaseRateMargin,
    Fee,
    Other,
}

impl Grids {
    pub fn find(source: &Source) -> Self {
        let text = &source.text;
        let entries = pricing_entries(source).into_iter().filter(|(entry, _)| entry.style == Style::Defined);
        let defined = entries.map(|(entry, charge)| (entry.body.clone(), charge));
        let titles =
            text.all("pricing grid/schedule/matrix/table|following table/grid|table/grid below|set forth below");
        let titled = titles.iter().filter(|title| {
            text.has(title, "pricing")
                || source.definition_around(title.start).is_none()
                    && text.has(&text.sentence(title.start), "margin|commitment/facility/unused fee*")
        });
        let titled = titled.map(|title| (title.end..title.end + GRID_WORDS_MAX, Charge::Margin));
        let mut grids: Vec<Grid> = Vec::new();
        for (zone, charge) in defined.chain(titled) {
            for rows in tables(text, &zone) {
                if !grids.iter().any(|grid| grid.words.contains(&rows[0][0].0.start)) {
                    grids.push(Grid::new(source, &rows, zone.start, charge));
                }
            }
        }
        Self(grids)
    }

    pub fn hold(&self, at: usize) -> bool {
        self.0.iter().any(|grid| grid.words.contains(&at))
    }

    /// The levels of the margin's grid, with the fee of any grid that has as many.
    pub fn levels(&self, source: &Source, focus: &Focus) -> Vec<PricingLevel> {
        let base_rate = Focus { benchmark: Some(Benchmark::Prime), ..*focus };
        let best = |charge, focus: &Focus| {
            let found = self.0.iter().filter_map(|grid| Some((grid, grid.rates(source, focus, charge)?)));
            found.min_by(|a, b| b.1.1.total_cmp(&a.1.1)).map(|(grid, (cells, _))| (grid, cells))
        };
        let columns = [best(Charge::Margin, focus), best(Charge::Margin, &base_rate), best(Charge::Fee, focus)];
        let Some((grid, _)) = columns.iter().flatten().next() else { return Vec::new() };
        let rate = |column: usize, level: usize| {
            let (_, cells) = columns[column].filter(|(_, cells)| cells.len() == grid.levels.len())?;
            Some(cells[level].1.normalize().to_string())
        };
        let level = |(index, level): (usize, &Level)| PricingLevel {
            name: level.name.clone(),
            condition: level.condition.clone(),
            margin_pct: rate(0, index),
            base_rate_margin_pct: rate(1, index),
            commitment_fee_pct: rate(2, index),
            source: source.text.cite(&level.words),
        };
        grid.levels.iter().enumerate().map(level).collect()
    }
}

impl Grid {
    fn new(source: &Source, rows: &[Vec<Cell>], earliest: usize, charge: Charge) -> Self {
        let text = &source.text;
        let first = rows[0][0].0.start;
        let after_stop =
            |at: &usize| text.gap(*at).contains([':', '.']) && text.word(*at).starts_line && !text.is_figure(at - 1);
        let top =
            (first.saturating_sub(CAPTION_WORDS_MAX).max(earliest)..first).rfind(|at| after_stop(at) && first - at > 3);
        let top = top.unwrap_or(first.saturating_sub(CAPTION_WORDS_MAX).max(earliest));
        let row_end = |row: &Vec<Cell>| row[row.len() - 1].0.end;
        let row_start = |row: &Vec<Cell>, floor: usize| {
            let starts = || (floor..=row[0].0.start).rev();
            let level = text
                .within(&(floor..row[0].0.start), LEVEL)
                .next_back()
                .map(|it| it.start)
                .filter(|at| level_number(text, at + 1).is_some());
            level.or_else(|| starts().find(|at| text.word(*at).starts_line && *at < row[0].0.start)).unwrap_or(floor)
        };
        let later = rows.iter().tuple_windows().map(|(above, row)| row_end(above)..row[0].0.start);
        let labels = std::iter::once(row_start(&rows[0], top)..first).chain(later).collect_vec();
        let across = labels
            .iter()
            .skip(usize::from(rows.len() > 1))
            .all(|label| kind_of(text, &label.clone().collect_vec()).is_some())
            && rows[0].len() > 1;
        let words = labels[0].start..row_end(&rows[rows.len() - 1]);
        let captions = top..labels[0].start;
        let over =
            |column: usize| captions.clone().filter(|at| column_of(text, *at, &rows[0]) == Some(column)).collect_vec();
        if across {
            let series = rows
                .iter()
                .zip(&labels)
                .map(|(row, label)| Series::new(text, row.clone(), label.clone().collect()))
                .collect();
            let level = |column: usize| {
                let caption = over(column);
                let condition = caption.iter().map(|at| text.printed(&(*at..at + 1))).join(" ");
                Level { number: None, name: format!("Level {}", column + 1), condition, words: words.clone() }
            };
            return Self { levels: (0..rows[0].len()).map(level).collect(), series, words };
        }
        let column = |index: usize| Series::new(text, rows.iter().map(|row| row[index].clone()).collect(), over(index));
        let mut series = (0..rows[0].len()).map(column).collect_vec();
        let alike = |kind| series.iter().filter(|series| series.kind == Some(kind)).count();
        let confused = alike(Kind::Margin) == 0 && alike(Kind::BaseRateMargin) > 1
            || alike(Kind::BaseRateMargin) == 0 && series.iter().tuple_combinations().any(|(a, b)| a.is_point_from(b));
        if confused || series.iter().any(|series| series.kind.is_none()) {
            infer_kinds(text, &mut series, &(earliest..first), charge);
        }
        // A condition that wraps goes on after its rates, until the next row opens a paragraph.
        let opening = |label: &Run| {
            (label.start..=label.end).find(|at| {
                text.word(*at).starts_paragraph && text.word(*at).starts_line && !is_stray_number(text, *at, label)
            })
        };
        let last = (words.end..words.end + 12)
            .find(|at| text.word(*at).starts_paragraph && !is_stray_number(text, *at, &(words.end..words.end + 12)))
            .unwrap_or(words.end);
        let is_name = |it: &Run| text.starts_cell(it.start) && level_number(text, it.end).is_some();
        let names = text.within(&(words.start..words.end + 12), LEVEL).filter(is_name).collect_vec();
        let edges = labels.iter().enumerate().skip(1).map(|(index, label)| {
            match names.get(index).filter(|_| names.len() == rows.len()) {
                Some(name) => name.start.min(text.line(label.end).start).max(label.start),
                None => opening(label).unwrap_or(label.start),
            }
        });
        let edges = [words.start].into_iter().chain(edges).chain([last]).tuple_windows();
        let level = |(index, ((start, end), row)): (usize, ((usize, usize), &Vec<Cell>))| {
            Level::new(text, start..end, &(row[0].0.start..row_end(row)), index)
        };
        Self { levels: edges.zip(rows).enumerate().map(level).collect(), series, words }
    }

    /// The rates of one charge for the loans in focus, and the points that their caption earns.
    pub fn rates(&self, source: &Source, focus: &Focus, charge: Charge) -> Option<(&[Cell], f64)> {
        let wanted = match charge {
            Charge::Fee => Kind::Fee,
            Charge::Margin if focus.product_fit(Product::BaseRate) == Fit::Own => Kind::BaseRateMargin,
            Charge::Margin => Kind::Margin,
        };
        let around = focus.suit(source, &source.text.spot(self.words.start..self.words.start + 1)).facility;
        let points = |series: &Series| {
            let words = || series.caption.iter().map(|at| *at..at + 1);
            let products = words()
                .flat_map(|word| source.mentions.products.within(&word))
                .filter(|(_, it)| !matches!(it, Product::Ancillary | Product::Fee));
            let product =
                products.map(|(_, product)| focus.product_fit(*product)).max().filter(|_| wanted == Kind::Margin);
            let facilities = words()
                .flat_map(|word| source.mentions.facilities.within(&word))
                .map(|(_, it): &(Run, Facility)| focus.facility_fit(*it));
            let inferred = if series.inferred { -1.0 } else { 0.0 };
            inferred
                + product.map_or(0.0, |fit| fit.points(0.5, -2.0))
                + facilities.max().unwrap_or(around).points(0.5, -5.0)
        };
        let found = self.series.iter().filter(|series| series.kind == Some(wanted));
        found
            .map(|series| (series.cells.as_slice(), points(series)))
            .filter(|(_, points)| *points > -4.0)
            .min_by(|a, b| b.1.total_cmp(&a.1))
    }
}

impl Series {
    fn new(text: &Text, cells: Vec<Cell>, caption: Vec<usize>) -> Self {
        Self { kind: kind_of(text, &caption), cells, caption, inferred: false }
    }

    fn is_point_from(&self, other: &Self) -> bool {
        self.cells.iter().zip(&other.cells).all(|((_, a), (_, b))| (a - b).abs() == Decimal::ONE)
    }

    fn total(&self) -> Decimal {
        self.cells.iter().map(|(_, rate)| rate).sum()
    }
}

impl Level {
    fn new(text: &Text, row: Run, rates: &Run, index: usize) -> Self {
        let named = text
            .within(&row, LEVEL)
            .map(|it| it.start..it.end + 1)
            .find(|it| level_number(text, it.end - 1).is_some() && !text.follows(it.start, 0, "than"));
        let alone = |at: &usize| {
            let apart = text.starts_cell(*at) && text.starts_cell(at + 1)
                || *at == row.start && text.gap(at + 1).starts_with(' ') && !text.is(*at, "a b");
            apart && !rates.contains(at) && level_number(text, *at).is_some()
        };
        let name = named.or_else(|| row.clone().find(alone).map(|at| at..at + 1));
        let taken = [Some(rates), name.as_ref()].into_iter().flatten().map(|run| text.bytes(run)).collect_vec();
        let line_start = text.document.lines[text.document.line_at(text.byte(row.start))].bytes.start;
        let start = if text.word(row.start).starts_line { line_start } else { text.byte(row.start) };
        let free = |word: &&documents::Word| {
            !taken.iter().any(|bytes| bytes.start < word.bytes.end as usize && (word.bytes.start as usize) < bytes.end)
        };
        let printed = text
            .document
            .words_in(start..text.bytes(&row).end)
            .iter()
            .filter(free)
            .map(|word| text.document.word_text(word));
        Self {
            number: name.as_ref().and_then(|name| level_number(text, name.end - 1)),
            name: name.map_or_else(|| format!("Level {}", index + 1), |name| text.printed(&name)),
            condition: printed.filter(|word| !matches!(*word, "|" | "---")).join(" "),
            words: row,
        }
    }
}

/// A level's number set a little below the rest of its row, on a line of its own.
fn is_stray_number(text: &Text, at: usize, label: &Run) -> bool {
    at == label.start
        && level_number(text, at).is_some()
        && text.word(at + 1).starts_line
        && text.bounds(at).top - text.bounds(at - 1).top < text.bounds(at + 1).top - text.bounds(at).top
}

/// `3`, `III` or `C`.
pub fn level_number(text: &Text, at: usize) -> Option<usize> {
    let spellings = [
        "1 i a one",
        "2 ii b two",
        "3 iii c three",
        "4 iv d four",
        "5 v e five",
        "6 vi f six",
        "7 vii g",
        "8 viii h",
        "9 ix",
    ];
    spellings
        .iter()
        .position(|spellings| text.is(at, spellings))
        .map(|index| index + 1)
        .filter(|_| text.word(at).capital || text.is_figure(at))
}

fn kind_of(text: &Text, caption: &[usize]) -> Option<Kind> {
    let has = |keys: &str| caption.iter().any(|at| text.is(*at, keys));
    let benchmark = has("sofr libor libo eurodollar eurocurrency benchmark euribor sonia rfr bsby euro");
    let base_rate = has("base abr prime floating cbfr");
    match () {
        () if has("drawn utilization usage") && !benchmark => Some(Kind::Other),
        () if benchmark && base_rate => None,
        () if benchmark => Some(Kind::Margin),
        () if base_rate => Some(Kind::BaseRateMargin),
        () if has("letter letters lc l participation standby") => Some(Kind::Other),
        () if has("fee fees unused undrawn commitment") => Some(Kind::Fee),
        () => has("margin spread").then_some(Kind::Margin),
    }
}

/// Where captions cannot be placed, sizes tell: the margin is the largest rate, the base-rate margin is a point
/// below it, and the fee is the small one left.
fn infer_kinds(text: &Text, series: &mut [Series], lead: &Run, charge: Charge) {
    let by_size = (0..series.len()).sorted_by_key(|index| std::cmp::Reverse(series[*index].total())).collect_vec();
    let skipped = usize::from(series.len() > 2 && text.has(lead, "all in|drawn cost/pricing"));
    let margins = series[by_size[skipped]].cells.iter().map(|(_, rate)| *rate).collect_vec();
    let has_fee = charge == Charge::Fee || text.has(lead, COMMITMENT_FEE) || text.has(lead, "fee|fees");
    let single = series.len() == 1;
    for (rank, index) in by_size.into_iter().enumerate() {
        let rates = || series[index].cells.iter().map(|(_, rate)| *rate);
        let below_margin =
            rates().zip(&margins).all(|(rate, margin)| rate == (margin - Decimal::ONE).max(Decimal::ZERO));
        let kind = match () {
            () if single && charge == Charge::Fee => Kind::Fee,
            () if rank == skipped => Kind::Margin,
            () if below_margin || rates().any(|rate| rate.is_zero()) => Kind::BaseRateMargin,
            () if has_fee && rates().zip(&margins).all(|(rate, margin)| rate <= Decimal::ONE && rate < *margin) => {
                Kind::Fee
            }
            () => Kind::Other,
        };
        series[index].inferred = !single && series[index].kind != Some(kind);
        series[index].kind = Some(kind);
    }
}
