//! Every reason to refuse a file: the word by which programs know it, and its sentence.

/// In `sentence`, a name in braces stands for one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cause {
    pub word: &'static str,
    pub sentence: &'static str,
}

macro_rules! causes {
    ($($name:ident $word:literal $sentence:literal)*) => {
        $(pub(super) const $name: Cause = Cause { word: $word, sentence: $sentence };)*
        pub(super) const WORDS: &[&str] = &[$($word),*];
    };
}
pub(super) use causes;

causes! {
    EMPTY "empty" "the file is empty"
    ONLY_COMMENTS "only_comments" "there is no pattern in the file, only comments"
    UNRECOGNISED "unrecognised" "no pattern found: `{text}` is not in a recognised format (RLE, plaintext, \
        Life 1.05 or 1.06, macrocell, MCell, dblife, apgcode, JSON matrix, grid of 0 and 1)"
    LINE_BREAKS_LOST "line_breaks_lost" "the line breaks are lost, so the cells have run into the first line's comment"

    BINARY "binary" "this is binary data, not a pattern file"
    WEB_PAGE "web_page" "this is a web page (HTML or XML), not a pattern: save the raw file that it links to"
    ARCHIVE "archive" "this is {what}, not a pattern file: unpack it first; only gzip is read directly"
    OTHER_FILE "other_file" "this is {what}, not a pattern file: save the pattern as plain text or CSV"
    GZIP_TRUNCATED "gzip_truncated" "the gzip data is truncated: was the download cut short?"
    GZIP_DAMAGED "gzip_damaged" "the gzip data is damaged: {what}"

    BAD_GRID "bad_grid" "grid `{text}`: expected a topology and size such as T30,20"
    TOPOLOGY "topology" "grid `{text}`: the topology of {what} is not supported; \
        only a torus (:T30,20) and a plane with a dead edge (:P30,20) are"
    BAD_POSITION "bad_position" "expected a position such as `{example}`"
    STATE "state" "`{text}` is a cell state above 1, but the file names no multistate rule"
    STATE_PAST_RULE "state_past_rule" "a cell is in state {state}, but its rule has only {states} states, from 0"
    STATE_BOUNDARY "state_boundary" "a cell is in state 6, a boundary that kills its neighbours: \
        History and Super patterns with such cells are not supported"
    POSITION_OFF_GRID "position_off_grid" "the file's position {x},{y} puts cells outside the {width}×{height} grid: \
        remove the position, or give another"

    RLE_CELLS_BEFORE_HEADER "rle_cells_before_header" "there are cells before the header: \
        are these parts of two patterns?"
    RLE_HEADER_NUMBER "rle_header_number" "expected a number after `{key} =`, but found `{text}`"
    RLE_RULE_RUNS_ON "rle_rule_runs_on" "the rule and the cells have run together: put a line break between them"
    RLE_CHARACTER "rle_character" "unexpected character at `{text}`: RLE has only counts, `b`, `o`, `$` and `!`"
    RLE_ZERO_COUNT "rle_zero_count" "a run count starts with 0: is it meant to be an `o`?"
    RLE_COUNT_ALONE "rle_count_alone" "the pattern is cut short: the run count {count} has no letter"
    RLE_TRUNCATED "rle_truncated" "the pattern is truncated: it ends with no `!` in row {row} of the header's {height}"

    PICTURE_CHARACTER "picture_character" "unexpected character at `{text}`: \
        a dead cell is `.` and a live one `O` or `*`"
    PICTURE_SPACES "picture_spaces" "it is unclear which spaces are dead cells: write every dead cell as `.`"
    COORDINATES "coordinates" "expected two integer coordinates such as `-3 4`, but found `{text}`"
    BLOCK_AFTER_COORDINATES "block_after_coordinates" "a `#P` block of Life 1.05 cannot follow \
        the coordinates of Life 1.06"

    MACROCELL_LEAF "macrocell_leaf" "a macrocell leaf node must be at most 8 rows of 8 `.` and `*`, each ending in `$`"
    MACROCELL_NODE "macrocell_node" "expected a macrocell node of five numbers, but found `{text}`"
    MACROCELL_UNDEFINED "macrocell_undefined" "this node refers to node {node}, which is not defined"
    MACROCELL_SIZE "macrocell_size" "node {node} has the wrong size to be part of this node"
    MACROCELL_UNUSED "macrocell_unused" "the macrocell file is truncated or damaged: \
        node {node} is no part of the last node"
    MACROCELL_TIMELINE "macrocell_timeline" "macrocell files with a timeline are not supported: \
        save a single generation"

    MCELL_GAME "mcell_game" "the MCell game `{text}` is not supported: only Life and Generations are"
    MCELL_CHARACTER "mcell_character" "unexpected character at `{text}`: \
        an MCell row has only counts, `.`, capitals and `$`"

    APGCODE_WITHOUT_CELLS "apgcode_without_cells" "the apgcode `{text}` holds no cells: \
        only xs, xp and xq codes do, not those of linear growth or oversized objects"
    APGCODE_TRUNCATED "apgcode_truncated" "the apgcode is cut short: nothing follows the `{text}`"
    APGCODE_POPULATION "apgcode_population" "the apgcode is damaged: \
        its prefix says {stated} cells, but it holds {count}"
    APGCODE_CHARACTER "apgcode_character" "unexpected `{text}` in the apgcode: it has only digits and letters"
    APGCODE_LAYERS "apgcode_layers" "the apgcode has layers: multistate codes are not supported"
    APGCODE_MORE_TEXT "apgcode_more_text" "more text follows the apgcode: give one code, on one line"

    MATRIX_OBJECT "matrix_object" "this is a JSON object, not a matrix: give only the array of rows of 0 and 1"
    MATRIX_ROW "matrix_row" "expected a matrix row such as `[0,1,0]`, but found `{text}`"
    MATRIX_ENTRY "matrix_entry" "expected a matrix entry of 0 or 1, but found `{text}`"
    MATRIX_MORE_TEXT "matrix_more_text" "expected nothing after the matrix, but found `{text}`"
    MATRIX_TRUNCATED "matrix_truncated" "the JSON matrix is truncated: a closing `]` is missing"

    SHEET_VALUE "sheet_value" "the value in column {column} is `{text}`, not 0 or 1: remove any headings and totals"
    SHEET_COORDINATES "sheet_coordinates" "the value in column {column} is `{text}`, not 0 or 1: \
        if these are coordinates, put `#Life 1.06` on the first line"
    SHEET_AMBIGUOUS "sheet_ambiguous" "this is ambiguous: if these are coordinates, \
        put `#Life 1.06` on the first line; if it is a grid, separate its cells with commas"

    TOO_MANY_BYTES "too_many_bytes" "unpacked, it is past the limit of {what}"
    TOO_LONG "too_long" "it is at least {width}×{height}, and the limit is {limit} cells a side"
    TOO_MUCH_AREA "too_much_area" "it is at least {width}×{height}, and the limit is {limit} cells"
    TOO_LARGE_GRID "too_large_grid" "its grid is {width}×{height}, and the limit is {limit} cells a side"
    TOO_LONG_RUN "too_long_run" "a run count is past the limit of {limit}"
    TOO_FAR "too_far" "a coordinate is past the range of 64 bits"
    TOO_MANY_CELLS "too_many_cells" "its cells would take more than the limit of {limit} MB"
    TOO_SPREAD "too_spread" "its cells are spread over more than the limit of {limit} blocks of {width}×{height}"
    TOO_MANY_NODES "too_many_nodes" "it has more than the limit of {limit} macrocell nodes"
    TOO_DEEP "too_deep" "its macrocell tree is deeper than the limit of {limit} levels"
    TOO_MANY_UNFOLDED "too_many_unfolded" "its tree unfolds past the limit of {limit} nodes"
    TOO_MANY_MEMBERS "too_many_members" "it has more than the limit of {limit} gzip members"
}
