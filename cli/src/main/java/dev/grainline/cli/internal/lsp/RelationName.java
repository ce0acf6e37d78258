package dev.grainline.cli.internal.lsp;

import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a source or a model in a file's text, found whether or not the file compiles. */
record RelationName(Ref ref, Stretch at) {
  private static final String NAME = "(ref|source|as_of)\\.(" + Ref.NAME + ")";
  private static final String TAG = "\\{\\{\\s*(?:[#^/]\\s*)?";
  private static final Pattern IN_SQL = Pattern.compile(TAG + NAME);

  /** In a tag, or as a whole key or value. */
  private static final Pattern IN_YAML =
      Pattern.compile(
          "(?m)(?:"
              + TAG
              + "|(?:^|[:,\\[{-]) *[\"']?)"
              + NAME
              + "(?=(?:\\.columns)?[\"']? *(?:$|[:,\\]}#]))");

  static List<RelationName> in(Document document) {
    List<RelationName> names = new ArrayList<>();
    Matcher found = (document.isYaml() ? IN_YAML : IN_SQL).matcher(document.text());
    while (found.find()) {
      Ref ref = RejectsNode.owner(new Ref(found.group(1).equals("source"), found.group(2)));
      names.add(
          new RelationName(
              ref, document.stretch(found.start(2), found.start(2) + ref.name().length())));
    }
    return names;
  }

  /** Whether it stands for the relation, and is not text that happens to be spelled so. */
  boolean isRead(Document document) {
    int start = document.wordAt(at.from() - 1).from();
    if (!document.isYaml()
        || Pattern.compile(TAG + "$")
            .matcher(document.text())
            .region(Math.max(0, start - 100), start)
            .find()) {
      return true;
    }
    return YamlWord.in(document).stream()
        .filter(word -> word.at().touches(at.from()))
        .allMatch(word -> word.text().value().matches(NAME) && (word.isKey() || !word.isData()));
  }

  /** The one at an offset, which may also be on the word before its dot. */
  static Optional<RelationName> at(Document document, int offset) {
    return in(document).stream()
        .filter(
            name -> offset >= document.wordAt(name.at.from() - 1).from() && offset <= name.at.to())
        .findFirst();
  }
}
