//! How a passage is kept as a tantivy document.

use std::collections::BTreeSet;

use itertools::Itertools;
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, BoostQuery, Query, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, STORED, STRING, Schema, TextFieldIndexing, TextOptions, Value};
use tantivy::{DocAddress, IndexWriter, Searcher, TantivyDocument, TantivyError, Term, doc};

use super::sketch::{self, Sketch};
use crate::words::Zone;
use crate::{AgreementIndex, Passage, Region};

/// Raise it when the fields, the stems or the vectors change, and every index rebuilds.
pub(super) const VERSION: u32 = 4;
const HEADING_REPEATS: usize = 3;
const OPERATIVE_PER_OTHER: usize = 3;

pub(super) struct Layout {
    pub schema: Schema,
    agreement: Field,
    /// The words of operative clauses. Definitions and forms are short and many, and would crowd them off a shortlist.
    operative: Field,
    other: Field,
    passage: Field,
    sketch: [Field; sketch::COLUMNS.len()],
}

impl Layout {
    pub fn new() -> Self {
        let mut builder = Schema::builder();
        let stemmed =
            TextFieldIndexing::default().set_tokenizer("whitespace").set_index_option(IndexRecordOption::WithFreqs);
        Self {
            agreement: builder.add_text_field("agreement", STRING | STORED),
            operative: builder
                .add_text_field("operative", TextOptions::default().set_indexing_options(stemmed.clone())),
            other: builder.add_text_field("other", TextOptions::default().set_indexing_options(stemmed)),
            passage: builder.add_text_field("passage", STORED),
            sketch: sketch::COLUMNS.map(|name| builder.add_u64_field(name, FAST)),
            schema: builder.build(),
        }
    }

    pub fn replace(&self, writer: &IndexWriter, id: &str, agreement: &AgreementIndex) -> tantivy::Result<()> {
        writer.delete_term(Term::from_field_text(self.agreement, id));
        let add = |mut document: TantivyDocument, sketch: Sketch| {
            self.sketch.iter().zip(sketch.0).for_each(|(field, signs)| document.add_u64(*field, signs));
            writer.add_document(document)
        };
        // Records the id even when the agreement has no passages.
        add(doc!(self.agreement => id), Sketch::default())?;
        let concordance = &agreement.concordance;
        let vectors = agreement.meanings.iter().flat_map(|meanings| &meanings.passages);
        let places = concordance.places().chunk_by(|a, b| a.passage == b.passage);
        for ((passage, vector), places) in agreement.passages().iter().zip(vectors).zip(places) {
            let repeats = |zone: Zone| if zone == Zone::Heading { HEADING_REPEATS } else { 1 };
            let places = places.iter().flat_map(|place| std::iter::repeat_n(*place, repeats(place.zone)));
            let stems = places.flat_map(|place| concordance.stems_in(place)).map(|id| concordance.stem(*id)).join(" ");
            let field = if passage.region == Region::Body && !passage.is_stub() { self.operative } else { self.other };
            add(
                doc!(self.agreement => id, field => stems, self.passage => serde_json::to_string(passage)?),
                Sketch::of(vector),
            )?;
        }
        Ok(())
    }

    pub fn ids(&self, searcher: &Searcher) -> tantivy::Result<BTreeSet<String>> {
        let mut ids = BTreeSet::new();
        for segment in searcher.segment_readers() {
            let postings = segment.inverted_index(self.agreement)?;
            let mut terms = postings.terms().stream()?;
            while terms.advance() {
                ids.insert(String::from_utf8_lossy(terms.key()).into_owned());
            }
        }
        Ok(ids)
    }

    /// The best operative passages by BM25, then fewer of the others. The query is built from terms, so nothing in it
    /// is read as syntax.
    pub fn by_words(
        &self,
        searcher: &Searcher,
        stems: &[(String, f32)],
        count: usize,
    ) -> tantivy::Result<Vec<(f32, DocAddress)>> {
        let best_in = |field: Field, count: usize| {
            let term = |(stem, weight): &(String, f32)| -> Box<dyn Query> {
                let term = TermQuery::new(Term::from_field_text(field, stem), IndexRecordOption::WithFreqs);
                Box::new(BoostQuery::new(Box::new(term), *weight))
            };
            searcher.search(
                &BooleanQuery::union(stems.iter().map(term).collect()),
                &TopDocs::with_limit(count).order_by_score(),
            )
        };
        Ok([best_in(self.operative, count)?, best_in(self.other, count / OPERATIVE_PER_OTHER)?].concat())
    }

    /// A passage and its agreement's id; `None` for the document that only records an id.
    pub fn stored(&self, searcher: &Searcher, address: DocAddress) -> tantivy::Result<Option<(String, Passage)>> {
        let document: TantivyDocument = searcher.doc(address)?;
        let text = |field: Field| document.get_first(field).and_then(|value| value.as_str());
        let Some((id, passage)) = text(self.agreement).zip(text(self.passage)) else { return Ok(None) };
        Ok(Some((id.to_owned(), serde_json::from_str(passage).map_err(TantivyError::from)?)))
    }
}
