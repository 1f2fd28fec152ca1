//! Search across every stored agreement. The index on disk only shortlists passages, by BM25 and by their vectors;
//! the shortlist is then ranked as one agreement's passages are.

mod folder;
mod layout;
mod sketch;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use models::Encoder;
use serde::{Deserialize, Serialize};
use tantivy::{DocAddress, Index, IndexWriter, ReloadPolicy, Searcher};

use self::folder::Folder;
use self::layout::Layout;
use self::sketch::Sketch;
use crate::index::{best, is_searchable};
use crate::meaning::Background;
use crate::ranking::{ModeWeights, expanded_stems, plain_vector};
use crate::{AgreementIndex, Error, Hit, Mode, Passage, Result, Signal};

/// How many passages each side shortlists, at least.
const SHORTLIST: usize = 40;
const HITS_MAX: usize = 200;
const WRITER_BYTES: usize = 30_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PortfolioHit {
    /// The id under which the agreement was added.
    pub agreement: String,
    pub hit: Hit,
}

/// A derived index, which several processes may share. One that is lost, damaged or made with another model starts
/// again empty, so before a search the caller adds whatever [`Self::ids`] lacks.
pub struct Portfolio<'e> {
    folder: Folder,
    layout: Layout,
    encoder: &'e Encoder,
}

impl<'e> Portfolio<'e> {
    pub fn open(folder: &Path, encoder: &'e Encoder) -> Result<Self> {
        let layout = Layout::new();
        let folder = Folder::new(folder, layout.schema.clone(), format!("{} {}", layout::VERSION, encoder.id()))?;
        Ok(Self { folder, layout, encoder })
    }

    /// The agreements held.
    pub fn ids(&self) -> Result<BTreeSet<String>> {
        match self.folder.read(|index| self.layout.ids(&searcher(index)?)) {
            Err(Error::Damaged(_)) => Ok(BTreeSet::new()),
            ids => ids,
        }
    }

    /// Adds agreements in one commit. An id that is already held has its passages replaced.
    pub fn add(&self, agreements: impl IntoIterator<Item = (String, Vec<Passage>)>) -> Result<()> {
        let mut agreements = agreements.into_iter().peekable();
        if agreements.peek().is_none() {
            return Ok(());
        }
        self.folder.write(|index| {
            let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_BYTES).map_err(Error::Write)?;
            for (id, passages) in agreements {
                let agreement = AgreementIndex::from_passages(passages, self.encoder, Mode::Hybrid)?;
                self.layout.replace(&writer, &id, &agreement).map_err(Error::Write)?;
            }
            writer.commit().and_then(|_| writer.wait_merging_threads()).map_err(Error::Write)
        })
    }

    /// The clauses that best answer a question, best first, and at most 200. The query is plain text.
    pub fn search(&self, query: &str, mode: Mode, limit: usize) -> Result<Vec<PortfolioHit>> {
        if !is_searchable(query)? {
            return Ok(Vec::new());
        }
        let limit = limit.min(HITS_MAX);
        let stems = if mode.is_lexical() { expanded_stems(query) } else { Vec::new() };
        let sketch = mode.is_dense().then(|| self.sketch(query)).transpose()?;
        let shortlist =
            self.folder.read(|index| self.shortlist(&searcher(index)?, &stems, sketch, limit.max(SHORTLIST)))?;

        let (found, passages): (Vec<(String, f32)>, Vec<Passage>) = shortlist.into_iter().unzip();
        let index = AgreementIndex::from_passages(passages, self.encoder, mode)?;
        let mut signals = index.question_signals(query);
        // Every shortlisted passage has the words sought, so only the whole portfolio knows which of them are rare.
        signals.set_scaled(Signal::Words, found.iter().map(|(_, score)| *score).collect());
        let weights = &ModeWeights::shipped(mode).questions;
        let hit = |passage: usize| PortfolioHit {
            agreement: found[passage].0.clone(),
            hit: index.hit(passage, &signals, weights),
        };
        Ok(best(&signals.scores(weights)).take(limit).map(hit).collect())
    }

    fn sketch(&self, query: &str) -> Result<Sketch> {
        let statics = self.encoder.statics()?;
        Ok(Sketch::of(&Background::new(statics).removed_from(&plain_vector(query, statics))))
    }

    /// Passages, each with its agreement's id and its BM25 score.
    fn shortlist(
        &self,
        searcher: &Searcher,
        stems: &[(String, f32)],
        sketch: Option<Sketch>,
        count: usize,
    ) -> tantivy::Result<Vec<((String, f32), Passage)>> {
        let by_words = self.layout.by_words(searcher, stems, count)?;
        // A passage found only by its vector scores no more than the last one found by its words.
        let lowest = by_words.iter().map(|(score, _)| *score).fold(f32::MAX, f32::min);
        let unlisted = if by_words.len() < count { 0.0 } else { 0.9 * lowest };
        let by_meaning = sketch.map(|sketch| sketch.nearest(searcher, count)).transpose()?.unwrap_or_default();
        let mut scores: BTreeMap<DocAddress, f32> = by_meaning.into_iter().map(|address| (address, unlisted)).collect();
        scores.extend(by_words.into_iter().map(|(score, address)| (address, score)));

        let mut shortlist = Vec::new();
        for (address, score) in scores {
            shortlist.extend(self.layout.stored(searcher, address)?.map(|(id, passage)| ((id, score), passage)));
        }
        Ok(shortlist)
    }
}

fn searcher(index: &Index) -> tantivy::Result<Searcher> {
    Ok(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher())
}
