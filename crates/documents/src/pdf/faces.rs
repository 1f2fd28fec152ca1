//! Learns which fonts are bold, italic or dingbats. The interpreter names only a glyph's font program, so each font
//! dictionary is made to draw one glyph, which ties its name and flags to its program.

use hayro::hayro_interpret::{Context, InterpreterCache, InterpreterSettings, interpret};
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::object::{Array, Dict, Name, ObjRef, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::kurbo::{Affine, Rect};
use rustc_hash::{FxHashMap, FxHashSet};

use super::canvas::{Canvas, Run};
use crate::characters::Dingbats;

const ITALIC_FLAG: u32 = 1 << 6;
const FORCE_BOLD_FLAG: u32 = 1 << 18;

#[derive(Debug, Clone, Copy, Default)]
pub struct Face {
    pub bold: bool,
    pub italic: bool,
    pub dingbats: Option<Dingbats>,
}

#[derive(Default)]
pub struct Faces {
    by_program: FxHashMap<u128, Face>,
}

impl Faces {
    pub fn of(&self, run: &Run) -> Face {
        run.font.and_then(|program| self.by_program.get(&program).copied()).unwrap_or_default()
    }

    pub fn learn<'a>(
        &mut self,
        runs: &[Run],
        page: &Page<'a>,
        cache: &InterpreterCache<'a>,
        settings: &InterpreterSettings,
    ) {
        let mut unknown: FxHashSet<u128> =
            runs.iter().filter_map(|run| run.font).filter(|program| !self.by_program.contains_key(program)).collect();
        let (mut pending, mut seen) = (vec![page.resources().clone()], FxHashSet::<ObjRef>::default());
        while !unknown.is_empty()
            && let Some(resources) = pending.pop()
        {
            for name in resources.fonts.keys() {
                let mut context = Context::new(Affine::IDENTITY, Rect::ZERO, cache, page.xref(), settings.clone());
                if let (Some(font), Some(program)) =
                    (resources.get_font(&name), program(&name, &resources, &mut context))
                {
                    self.by_program.entry(program).or_insert_with(|| describe(&font));
                    if unknown.remove(&program) && unknown.is_empty() {
                        return;
                    }
                }
            }
            let objects = &resources.x_objects;
            let fresh = objects.keys().filter(|name| objects.get_ref(name).is_some_and(|object| seen.insert(object)));
            pending.extend(
                fresh
                    .filter_map(|name| objects.get::<Stream>(name)?.dict().get::<Dict>("Resources"))
                    .map(Resources::new),
            );
        }
        self.by_program.extend(unknown.into_iter().map(|program| (program, Face::default())));
    }
}

fn program<'a>(font: &Name<'_>, resources: &Resources<'a>, context: &mut Context<'a>) -> Option<u128> {
    let escaped: String = font.iter().map(|byte| format!("#{byte:02x}")).collect();
    let mut canvas = Canvas::new(Rect::ZERO);
    interpret(TypedIter::new(format!("BT /{escaped} 1 Tf (00) Tj ET").as_bytes()), resources, context, &mut canvas);
    canvas.runs.first()?.font
}

fn describe(font: &Dict<'_>) -> Face {
    let descendant = font.get::<Array>("DescendantFonts").and_then(|fonts| fonts.iter::<Dict>().next());
    let descriptor = descendant.as_ref().unwrap_or(font).get::<Dict>("FontDescriptor").unwrap_or_default();
    let name = font.get::<Name>("BaseFont").map(|name| name.as_str().to_lowercase()).unwrap_or_default();
    let name = name.split_once('+').map_or(&*name, |(_subset, name)| name);
    let flags = descriptor.get::<u32>("Flags").unwrap_or(0);
    let named = |words: &[&str]| words.iter().any(|word| name.contains(word));
    Face {
        bold: named(&["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx"])
            || flags & FORCE_BOLD_FLAG != 0
            || descriptor.get::<u32>("FontWeight").is_some_and(|weight| weight >= 600),
        italic: named(&["ital", "oblique"]) || flags & ITALIC_FLAG != 0,
        dingbats: Dingbats::named(name),
    }
}
