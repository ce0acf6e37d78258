package dev.grainline.cli.internal.lsp;

import static java.util.stream.Collectors.toSet;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.graph.Vertex;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Visible;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;

/**
 * What may be written at the cursor. It puts a made-up name there, so that half-written text can be
 * read as any other, and sees where that name is looked for.
 */
final class Completions {
  private static final String MARK = "grainline_cursor";
  private static final int MOST = 200;
  private static final Pattern IN_TAG =
      Pattern.compile("\\{\\{\\{?\\s*([>#^/&]?)\\s*([\\p{L}\\p{N}_./-]*)$");
  private static final Pattern RELATION =
      Pattern.compile("(?:^|[:,\\[{-]) *[\"']?((?:ref|source)\\.[\\p{L}\\p{N}_-]*)$");
  private static final Pattern QUALIFIER = Pattern.compile("([\\p{L}\\p{N}_]+)\"?\\.$");
  private static final Set<String> OWN_COLUMNS = Set.of("columns", "sort_by", "indexes");
  private static final Set<String> PROSE =
      Set.of("description", "owner", "tags", "meta", "reason", "name");

  private final Snapshot snapshot;
  private final Document document;
  private final int offset;
  private final Map<String, CompletionItem> items = new LinkedHashMap<>();

  /** Where the text that an item replaces begins. */
  private int start;

  private Completions(Snapshot snapshot, Document document, int offset) {
    this.snapshot = snapshot;
    this.document = document;
    this.offset = offset;
    this.start = document.wordAt(offset).from();
  }

  static CompletionList at(Snapshot snapshot, Document document, int offset) {
    Completions completions = new Completions(snapshot, document, offset);
    boolean isCut = completions.find();
    return new CompletionList(isCut, List.copyOf(completions.items.values()));
  }

  /** Gives whether there were too many to list. */
  private boolean find() {
    String line =
        document.text().substring(document.text().lastIndexOf('\n', offset - 1) + 1, offset);
    Matcher tag = IN_TAG.matcher(line);
    Matcher relation = RELATION.matcher(line);
    if (tag.find()) {
      start = offset - tag.group(2).length();
      return inTag(tag.group(1), tag.group(2));
    }
    if (!document.isYaml()) {
      columns(marked(""));
      return false;
    }
    if (relation.find()) {
      start = offset - relation.group(1).length();
      return relations(relation.group(1));
    }
    return inYaml(line);
  }

  private boolean inTag(String sigil, String typed) {
    if (sigil.equals(">")) {
      snapshot
          .project()
          .templates()
          .macroNames()
          .forEach(name -> add(name, CompletionItemKind.Function, "macro"));
      return false;
    }
    if (typed.matches("(ref|source|as_of)\\..*")) {
      return relations(typed);
    }
    if (typed.startsWith("var.")) {
      start += "var.".length();
    }
    snapshot
        .project()
        .varNames()
        .forEach(
            name ->
                add(
                    (typed.startsWith("var.") ? "" : "var.") + name,
                    CompletionItemKind.Variable,
                    "var"));
    if (typed.startsWith("var.")) {
      return false;
    }
    if (!sigil.isEmpty()) {
      snapshot
          .project()
          .adapters()
          .forEach(adapter -> add(adapter.dialect().name(), CompletionItemKind.Keyword, "engine"));
      return false;
    }
    Stream.of("ds", "next_ds", "previous", "this", "column", "as_of")
        .forEach(name -> add(name, CompletionItemKind.Keyword, ""));
    return relations(typed);
  }

  /** After the dot, names alone; before it, each with its {@code ref.} or {@code source.}. */
  private boolean relations(String typed) {
    int dot = typed.indexOf('.');
    start += dot + 1;
    String wanted = typed.substring(dot + 1).toLowerCase(Locale.ROOT);
    Optional<Ref> own = Document.owner(document.path()).filter(unused -> !document.isYaml());
    List<Ref> all =
        snapshot.project().graph().vertices().stream()
            .map(Vertex::ref)
            .filter(
                ref ->
                    (dot < 0 || ref.isSource() == typed.startsWith("source"))
                        && !own.equals(Optional.of(ref)))
            .toList();
    Function<Ref, String> label = dot < 0 ? Ref::toString : Ref::name;
    Stream<Ref> listed =
        all.size() <= MOST
            ? all.stream()
            : all.stream()
                .filter(ref -> label.apply(ref).toLowerCase(Locale.ROOT).contains(wanted))
                .limit(MOST);
    listed.forEach(
        ref -> {
          CompletionItem item =
              add(
                  label.apply(ref),
                  CompletionItemKind.Class,
                  snapshot.project().has(ref) ? snapshot.project().node(ref).kindName() : "");
          if (snapshot.project().has(ref)) {
            snapshot
                .project()
                .node(ref)
                .declared()
                .settings()
                .find(Keys.DESCRIPTION)
                .ifPresent(item::setDocumentation);
          }
        });
    return all.size() > MOST;
  }

  private boolean inYaml(String line) {
    boolean startsLine = line.substring(0, line.length() - (offset - start)).isBlank();
    for (String ending :
        startsLine ? List.of("", ": ") : List.of("", "]", "}", "}}", "]}", "\"", "'")) {
      Document marked = marked(ending);
      List<YamlWord> words = YamlWord.in(marked);
      YamlWord word =
          words.stream()
              .filter(each -> each.text().value().contains(MARK))
              .findFirst()
              .orElse(null);
      // Alone on a line, it may have been read as the end of the value above.
      if (word != null
          && !(startsLine
              && ending.isEmpty()
              && word.text().value().equals(MARK)
              && word.keys().isEmpty())) {
        return inYaml(marked, words, word);
      }
    }
    columnsByName();
    return false;
  }

  private boolean inYaml(Document marked, List<YamlWord> words, YamlWord word) {
    boolean isAlone = word.text().value().equals(MARK);
    if ((!Collections.disjoint(word.keys(), PROSE) && !word.keys().contains("columns"))
        || (PROSE.contains(word.parent()) && !word.isKey())) {
      return false;
    }
    Optional<Snapshot.Known> own = Document.owner(document.path()).flatMap(snapshot::known);
    KeyChoices choices =
        new KeyChoices(
            document.path(),
            words,
            word.keys(),
            Optional.of(own.map(known -> known.node().kindName()).orElse("view")));
    boolean isOnOwnLine =
        document
            .text()
            .substring(document.text().lastIndexOf('\n', start - 1) + 1, start)
            .matches("[ -]*");
    if (isAlone && (word.isKey() || isOnOwnLine)) {
      Set<String> written =
          words.stream()
              .filter(each -> each.isKey() && each.keys().equals(word.keys()))
              .map(each -> each.text().value())
              .collect(toSet());
      boolean hasColon = document.text().startsWith(":", document.wordAt(offset).to());
      choices.keys().stream()
          .filter(key -> !written.contains(key.word()))
          .forEach(
              key ->
                  add(
                          key.word(),
                          key.word() + (hasColon ? "" : ": "),
                          CompletionItemKind.Property,
                          "")
                      .setDocumentation(key.description()));
    }
    if (isAlone && !word.isKey()) {
      choices
          .values()
          .forEach(
              value ->
                  add(value.word(), CompletionItemKind.EnumMember, "")
                      .setDocumentation(value.description()));
    }
    if (isAlone
        && (choices.takesRelation() || Set.of("join", "reads", "given").contains(word.parent()))) {
      return relations(document.text().substring(start, offset));
    }
    if (items.isEmpty()
        && isAlone
        && OWN_COLUMNS.contains(word.parent())
        && word.keys().get(0).equals(word.parent())) {
      own.ifPresent(known -> add(known.columns(), false));
    } else if (items.isEmpty()) {
      columns(marked);
    }
    return false;
  }

  private Document marked(String ending) {
    Stretch word = document.wordAt(offset);
    int lineEnd = document.text().indexOf('\n', offset);
    int end = ending.equals(": ") ? word.to() : lineEnd < 0 ? document.text().length() : lineEnd;
    return document.replacing(end, end, ending).replacing(word.from(), word.to(), MARK);
  }

  private void columns(Document marked) {
    Set<Ref> concerned = snapshot.concerned(marked);
    Project tried = snapshot.linked(snapshot.files().with(marked), concerned, new Diagnostics());
    Optional<String> qualifier = qualifier();
    for (Ref ref : concerned.stream().filter(tried::has).toList()) {
      Recording recording = new Recording(tried, ref);
      recording.names.stream()
          .filter(each -> each.name().equals(MARK))
          .forEach(each -> add(each.rows(), false));
      for (Recording.Piece piece : recording.pieces) {
        int at = piece.text().sql().indexOf(MARK);
        for (Visible column : at < 0 ? List.<Visible>of() : piece.bound().visibleAt(at)) {
          if (qualifier.map(column.relation()::equalsIgnoreCase).orElse(true)) {
            add(column.name(), column.type(), true);
          }
        }
      }
    }
    if (items.isEmpty()) {
      columnsByName();
    }
  }

  /** Where the text cannot be read at all, the columns of the relations that it names. */
  private void columnsByName() {
    Optional<String> qualifier = qualifier();
    for (RelationName name : RelationName.in(document)) {
      String after =
          document
              .text()
              .substring(name.at().to(), Math.min(document.text().length(), name.at().to() + 100));
      if (qualifier
          .map(
              alias ->
                  alias.equalsIgnoreCase(name.ref().name())
                      || after.matches("(?is)\\s*}}\\s*(as\\s+)?" + alias + "\\b.*"))
          .orElse(true)) {
        snapshot.known(name.ref()).ifPresent(known -> add(known.columns(), !document.isYaml()));
      }
    }
  }

  private Optional<String> qualifier() {
    return QUALIFIER
        .matcher(document.text().substring(Math.max(0, start - 100), start))
        .results()
        .findFirst()
        .map(found -> found.group(1));
  }

  private void add(Flow rows, boolean isInSql) {
    rows.columns().forEach(column -> add(column.name(), column.type(), isInSql));
  }

  private void add(String column, Optional<SqlType> type, boolean isInSql) {
    if (!column.startsWith("__") && !column.equals(MARK)) {
      boolean needsQuotes =
          isInSql
              && !document.text().startsWith("\"", start - 1)
              && !Identifiers.isPlain(
                  column, Grammar.of(snapshot.project().dialect().name()).orElse(Grammar.WIDEST));
      add(
          column,
          needsQuotes ? Sql.quote(column) : column,
          CompletionItemKind.Field,
          type.map(Object::toString).orElse(""));
    }
  }

  private CompletionItem add(String label, CompletionItemKind kind, String detail) {
    return add(label, label, kind, detail);
  }

  private CompletionItem add(String label, String text, CompletionItemKind kind, String detail) {
    return items.computeIfAbsent(
        label,
        unused -> {
          CompletionItem item = new CompletionItem(label);
          item.setKind(kind);
          item.setDetail(detail.isEmpty() ? null : detail);
          item.setTextEdit(
              Either.forLeft(new TextEdit(document.range(document.stretch(start, offset)), text)));
          return item;
        });
  }
}
