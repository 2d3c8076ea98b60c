//! The browser tests run the joined page. These hold the joining to its edges.

use super::code::Code;
use super::{Files, Page, page};

const HTML: &str = r#"<script type="module" src="/assets/main.js"></script>
<link rel="stylesheet" href="/assets/style/a.css">
<link rel="stylesheet" href="/assets/b.css">
"#;

fn join(files: &[(&str, &str)]) -> Result<Page, String> {
    let usual = [("index.html", HTML), ("main.js", "import { a } from \"./lib/a.js\";"), ("lib/a.js", "")];
    let all = usual.iter().chain(&[("style/a.css", ""), ("b.css", "")]).chain(files);
    page("index.html", &all.map(|&(path, text)| (path.to_owned(), text.to_owned())).collect::<Files>())
}

#[test]
fn comments_go_and_what_only_looks_like_one_stays() {
    for (source, kept) in [
        ("/** a */\n\nb(); // c\n", "b();\n"),
        ("return/* a */b", "return b\n"),
        ("a = b /* c\n */ d", "a = b\n d\n"),
        ("a = (b) / c; // d / e", "a = (b) / c;\n"),
        ("a.in / 2; // b /", "a.in / 2;\n"),
        ("`a ${b /* c */} // ${`/* ${{ d }.d} */`}`", "`a ${b } // ${`/* ${{ d }.d} */`}`\n"),
    ] {
        assert_eq!(Code::read(source).unwrap().text, kept);
    }
    for source in [
        r#"a("// ü \" /*", '"//', "\\");"#,
        r"a(/[/*]\/\/'/, / \//);",
        "return /\"/.test(`${/'/}`);",
        "`a\n\n  // b \\` \\${ ç  \n`",
    ] {
        assert_eq!(Code::read(source).unwrap().text, format!("{source}\n"));
    }
}

#[test]
fn a_module_that_loads_later_shares_the_joined_ones() {
    let lib = "export const a = [\"import x\", import.meta.url];\nexport default { b: () => import(\"./late.js\") };";
    let late = "import b from \"./a.js\";\nimport {\n  a as c,\n} from \"../lib/a.js\";\nexport function d() {}";
    let Page { files, .. } = join(&[("lib/a.js", lib), ("lib/late.js", late), ("unused.js", "")]).unwrap();
    assert_eq!(
        files["main.js"],
        r#"export const $lib$a = (() => {
const a = ["import x", new URL("./lib/a.js", import.meta.url).href];
const $default = { b: () => import("./lib/late.js") };
return { a, default: $default };
})();
export const $main = (() => {
const { a } = $lib$a;
return {  };
})();
"#
    );
    let import = "import { $lib$a } from \"../main.js\";\n";
    let taken = "const { default: b } = $lib$a;\nconst { a: c, } = $lib$a;\n";
    assert_eq!(files["lib/late.js"], format!("{import}{taken}export function d() {{}}\n"));
    assert_eq!(files["lib/a.js"], format!("{import}export const a = $lib$a.a;\nexport default $lib$a.default;\n"));
    assert!(!files.contains_key("unused.js"));
}

#[test]
fn style_sheets_become_one_in_their_order() {
    let Page { html, files } =
        join(&[("style/a.css", "/* it's */a { b: \"/*\" url(c.svg) }"), ("b.css", "d {}")]).unwrap();
    assert_eq!(files["style/joined.css"], "a { b: \"/*\" url(c.svg) }d {}");
    assert_eq!(html.matches("stylesheet").count(), 1);
    assert!(html.contains("\"/assets/style/joined.css\""));
}

#[test]
fn what_it_could_get_wrong_is_refused_by_file() {
    let scripts = [
        "export let a = 1;",
        "export const a = f(1, 2), b = 2;",
        "export const { a } = b;",
        "export default function a() {}",
        "const a = 1;\nexport { a };",
        "export { a } from \"../b.js\";",
        "export * from \"../b.js\";",
        "import * as b from \"../b.js\";",
        "import b, { c } from \"../b.js\";",
        "import \"../b.js\";",
        "import { b } from \"b\";",
        "import { b } from \"../../b.js\";",
        "import { b } from \"../main.js\";",
        "b();\nimport { b } from \"../b.js\";",
        "import(b);",
        "import(\"../\" + b);",
        "import.meta.resolve(\"b\");",
        "async function b() {}\nif (c) {\n  await b();\n}",
        "if (b) /c/.test(d);",
        "b(\"c);",
        "/* b",
    ];
    let sheets = ["@import \"c.css\";", "a { b: url(c.svg) }", "/* a"];
    for (path, text) in scripts.map(|text| ("lib/a.js", text)).into_iter().chain(sheets.map(|text| ("b.css", text))) {
        let error = join(&[(path, text), ("b.js", "")]).expect_err(text);
        assert!(error.contains(path), "{text}: {error}");
    }
    assert_eq!(join(&[("lib/a.js", "import(\"./b.js\");")]).unwrap_err(), "lib/b.js does not exist");
}
