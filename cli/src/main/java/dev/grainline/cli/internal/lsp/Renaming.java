package dev.grainline.cli.internal.lsp;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The edits that rename a model or a column. */
final class Renaming {
  /** One stretch, and what takes its place. */
  record Edit(Stretch at, String text) {}

  /**
   * All that a rename does, in this order.
   *
   * @param moves each file's new path
   * @param created the new files
   * @param naming what each column of the project is called afterwards
   */
  record Change(
      List<Edit> edits,
      Map<String, String> moves,
      List<Document> created,
      UnaryOperator<ColumnRef> naming) {}

  private static final Pattern COLUMN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final String NOT_CODE = "'[^']*'|--.*|/\\*(?s:.*?)\\*/";

  private static final String RENAMED_FROM = ModelKeys.RENAMED_FROM.name();

  private final Snapshot snapshot;
  private final EditedFiles files;
  private final ColumnIndex index;

  Renaming(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.files = snapshot.files();
    this.index = new ColumnIndex(snapshot);
  }

  /** The name that a rename at an offset would change. */
  Optional<Stretch> nameAt(Document document, int offset) {
    return RelationName.at(document, offset)
        .map(RelationName::at)
        .or(() -> index.at(document, offset).map(Mention::at));
  }

  Change of(Document document, int offset, String name) {
    Optional<RelationName> relation = RelationName.at(document, offset);
    if (relation.isPresent()) {
      return ofModel(relation.get().ref(), name);
    }
    return ofColumn(
        index
            .at(document, offset)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "there is no model or column here: put the cursor on its name"))
            .symbol(),
        document,
        name);
  }

  private Change ofModel(Ref ref, String name) {
    List<String> paths = files.paths(ref);
    if (ref.isSource()) {
      throw GrainlineException.invalid(
          "a source cannot keep its imports under another name: rename its file by hand, and its readers are rebuilt");
    }
    if (paths.isEmpty()) {
      throw GrainlineException.invalid("there is no model \"" + ref.name() + "\"");
    }
    if (!name.matches(Ref.NAME)) {
      throw GrainlineException.invalid(
          "\"" + name + "\" cannot be a name: use letters, digits, _ and -");
    }
    if (!files.paths(Ref.model(name)).isEmpty()) {
      throw GrainlineException.invalid("there is a model \"" + name + "\" already");
    }
    List<Edit> edits = new ArrayList<>();
    for (Document document : files.documents()) {
      List<Stretch> names =
          RelationName.in(document).stream()
              .filter(each -> each.ref().equals(ref) && each.isRead(document))
              .map(RelationName::at)
              .toList();
      names.forEach(at -> edits.add(new Edit(at, name)));
      if (!names.isEmpty()) {
        qualifiers(document, ref.name()).forEach(at -> edits.add(new Edit(at, name)));
      }
    }
    Map<String, String> moves = new TreeMap<>();
    paths.forEach(
        path ->
            moves.put(
                path,
                path.substring(0, path.lastIndexOf('/') + 1)
                    + name
                    + path.substring(path.lastIndexOf('.'))));
    String former =
        ref.name().matches("null|Null|NULL|-.*") ? "\"" + ref.name() + "\"" : ref.name();
    Optional<String> yaml = paths.stream().filter(Document::isYaml).findFirst();
    yaml.ifPresent(path -> edits.add(noting(files.document(path), former, name)));
    String beside = paths.get(0).substring(0, paths.get(0).lastIndexOf('/') + 1) + name + ".yml";
    return new Change(
        edits,
        moves,
        yaml.isPresent()
            ? List.of()
            : List.of(new Document(beside, RENAMED_FROM + ": " + former + "\n")),
        column ->
            column.relation().equals(ref) ? new ColumnRef(Ref.model(name), column.name()) : column);
  }

  /** A tag with no alias is known by its model's name, unless the SQL gives that name itself. */
  private static List<Stretch> qualifiers(Document document, String model) {
    String name = Pattern.quote(model);
    if (Pattern.compile("(?i)[})]\\s*(as\\s+)?" + name + "\\b(?!\\.)|\\b" + name + "\\s+as\\s*\\(")
        .matcher(document.text())
        .find()) {
      return List.of();
    }
    Pattern qualifier =
        Pattern.compile(
            NOT_CODE + "|(?i)(?<![\\p{L}\\p{N}_./-])(" + name + ")(?=\"?\\.[\\p{L}_\"*])");
    return sqlIn(document).stream()
        .flatMap(sql -> qualifier.matcher(document.text()).region(sql.from(), sql.to()).results())
        .filter(found -> found.start(1) >= 0)
        .map(found -> document.stretch(found.start(1), found.end(1)))
        .toList();
  }

  /** The stretches of a file that may be SQL, without the quotes that YAML puts around them. */
  private static List<Stretch> sqlIn(Document document) {
    if (!document.isYaml()) {
      return List.of(document.stretch(0, document.text().length()));
    }
    return YamlWord.in(document).stream()
        .filter(word -> !word.isKey() && !word.isData())
        .map(YamlWord::at)
        .map(
            at ->
                document.text(at).matches("(?s)'.*'") && !document.text(at).contains("''")
                    ? document.stretch(at.from() + 1, at.to() - 1)
                    : at)
        .toList();
  }

  private static Edit noting(Document yaml, String former, String name) {
    List<YamlWord> words = YamlWord.in(yaml);
    Optional<YamlWord> earlier =
        words.stream().filter(word -> !word.isKey() && word.isUnder(RENAMED_FROM)).findFirst();
    if (earlier.isPresent()) {
      String older = earlier.get().text().value();
      if (!older.isEmpty() && !older.equals(name)) {
        throw GrainlineException.invalid(
            yaml.path()
                + " has "
                + RENAMED_FROM
                + ": "
                + older
                + ", and a target may still keep its rows under that name: run on each target, remove the key, and rename again");
      }
      return new Edit(
          earlier.get().at(), (earlier.get().text().value().isEmpty() ? " " : "") + former);
    }
    int first =
        words.stream().filter(YamlWord::isKey).findFirst().map(word -> word.at().from()).orElse(0);
    String before = yaml.text().substring(0, first);
    String joint =
        before.stripTrailing().endsWith("{")
            ? ", "
            : "\n" + before.substring(before.lastIndexOf('\n') + 1);
    return new Edit(yaml.stretch(first, first), RENAMED_FROM + ": " + former + joint);
  }

  private Change ofColumn(Symbol symbol, Document document, String name) {
    if (!COLUMN.matcher(name).matches()
        || Grammar.of(snapshot.project().dialect().name())
            .filter(grammar -> !Identifiers.isPlain(name, grammar))
            .isPresent()) {
      throw GrainlineException.invalid(
          "\"" + name + "\" would need quotes in SQL: use letters, digits and _, and no keyword");
    }
    Symbol root = symbol instanceof Symbol.OfRelation column ? namer(column) : symbol;
    Set<Symbol.OfRelation> family =
        root instanceof Symbol.OfRelation column ? index.heirs(column) : Set.of();
    RenameHazards hazards = new RenameHazards(snapshot, index);
    family.forEach(heir -> hazards.requireSafe(heir, name));
    List<Mention> mentions = index.everywhere(root, document);
    if (root instanceof Symbol.OfRelation column) {
      hazards.requireNoneUnseen(family, column.name(), mentions);
    }
    List<Edit> edits = new ArrayList<>();
    for (Mention mention : mentions) {
      Stretch at = mention.at();
      hazards.requireNotData(at);
      if (mention.role() != Mention.Role.PASSES) {
        edits.add(new Edit(at, name));
      } else if (mention.symbol().equals(root)) {
        int end =
            files.document(at.path()).text().startsWith("\"", at.to())
                    && files.document(at.path()).text().startsWith("\"", at.from() - 1)
                ? at.to() + 1
                : at.to();
        edits.add(new Edit(new Stretch(at.path(), end, end), " as " + name));
      }
    }
    return new Change(
        edits.stream().distinct().toList(),
        Map.of(),
        List.of(),
        column ->
            family.contains(new Symbol.OfRelation(column.relation(), column.name()))
                ? new ColumnRef(column.relation(), name)
                : column);
  }

  /** The nearest column, from this one back, whose model can give it another name. */
  private Symbol.OfRelation namer(Symbol.OfRelation column) {
    List<Symbol.OfRelation> ancestry = index.ancestry(column);
    return ancestry.stream()
        .filter(
            each ->
                !index.places(each, Mention.Role.DEFINES).isEmpty()
                    || !index.places(each, Mention.Role.PASSES).isEmpty())
        .findFirst()
        .orElseThrow(
            () -> {
              Ref origin = ancestry.get(ancestry.size() - 1).relation();
              return GrainlineException.invalid(
                  "\""
                      + column.name()
                      + "\" has its name from "
                      + (origin.isSource() ? "the data of " : "the kind of ")
                      + origin
                      + ": give it another under select, or with an alias, in a model that reads it");
            });
  }
}
