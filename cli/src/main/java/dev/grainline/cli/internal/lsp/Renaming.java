package dev.grainline.cli.internal.lsp;

import dev.grainline.api.Problem;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The edits that rename a model or a column. They are tried on a copy, and refused if they break
 * it.
 */
final class Renaming {
  /** One stretch, and what takes its place. */
  record Edit(Stretch at, String text) {}

  /**
   * All that a rename does, in this order.
   *
   * @param moves each file's new path
   * @param created the new files
   */
  record Change(List<Edit> edits, Map<String, String> moves, List<Document> created) {}

  private static final Pattern COLUMN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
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

  /** Refuses a change after which the project has a problem that it has not now. */
  void check(Change change, OpenProject project) {
    Map<String, Document> edited = new HashMap<>(files.edited());
    for (Edit edit :
        change.edits().stream()
            .sorted(Comparator.comparingInt((Edit each) -> each.at().from()).reversed())
            .toList()) {
      Stretch at = edit.at();
      edited.put(
          at.path(),
          edited
              .computeIfAbsent(at.path(), files::document)
              .replacing(at.from(), at.to(), edit.text()));
    }
    change
        .moves()
        .forEach(
            (from, to) -> {
              edited.put(
                  to, new Document(to, edited.getOrDefault(from, files.document(from)).text()));
              edited.remove(from);
            });
    change.created().forEach(document -> edited.put(document.path(), document));
    Map<String, Integer> tolerated = new HashMap<>();
    project
        .problems()
        .forEach(
            problem ->
                tolerated.merge(
                    change.moves().getOrDefault(problem.file(), problem.file())
                        + problem.severity(),
                    1,
                    Integer::sum));
    List<Problem> after =
        project.compile(new EditedFiles(files.saved(), edited, change.moves().keySet())).problems();
    after.forEach(
        problem -> tolerated.merge(problem.file() + problem.severity(), -1, Integer::sum));
    after.stream()
        .filter(problem -> tolerated.getOrDefault(problem.file() + problem.severity(), 0) < 0)
        .findFirst()
        .ifPresent(
            problem -> {
              throw GrainlineException.invalid(
                  "nothing was renamed, since that would leave a problem in "
                      + problem.file()
                      + problem.range().map(range -> ":" + range.start().line()).orElse("")
                      + ": "
                      + problem.message());
            });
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
              .filter(each -> each.ref().equals(ref))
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
    yaml.ifPresent(path -> edits.add(noting(files.document(path), former)));
    String beside = paths.get(0).substring(0, paths.get(0).lastIndexOf('/') + 1) + name + ".yml";
    return new Change(
        edits,
        moves,
        yaml.isPresent()
            ? List.of()
            : List.of(new Document(beside, RENAMED_FROM + ": " + former + "\n")));
  }

  /** A tag with no alias is known by its model's name, unless the SQL gives that name itself. */
  private static List<Stretch> qualifiers(Document document, String model) {
    String name = Pattern.quote(model);
    if (Pattern.compile("(?i)[})]\\s*(as\\s+)?" + name + "\\b(?!\\.)|\\b" + name + "\\s+as\\s*\\(")
        .matcher(document.text())
        .find()) {
      return List.of();
    }
    return Pattern.compile("(?i)(?<![\\p{L}\\p{N}_./'-])" + name + "(?=\\.[\\p{L}_\"*])")
        .matcher(document.text())
        .results()
        .map(found -> document.stretch(found.start(), found.end()))
        .toList();
  }

  private static Edit noting(Document yaml, String former) {
    List<YamlWord> words = YamlWord.in(yaml);
    Optional<YamlWord> earlier =
        words.stream().filter(word -> !word.isKey() && word.isUnder(RENAMED_FROM)).findFirst();
    if (earlier.isPresent()) {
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
    if (root instanceof Symbol.OfRelation column) {
      index.heirs(column).forEach(heir -> requireSafe(heir, name));
    }
    List<Edit> edits = new ArrayList<>();
    for (Mention mention : index.everywhere(root, document)) {
      Stretch at = mention.at();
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
    return new Change(edits.stream().distinct().toList(), Map.of(), List.of());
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

  /**
   * The new name must be free, and every reader that has the old one in its text must be
   * understood.
   */
  private void requireSafe(Symbol.OfRelation column, String name) {
    Ref ref = column.relation();
    if (!name.equalsIgnoreCase(column.name())
        && snapshot.known(ref).flatMap(known -> known.columns().listed(name)).isPresent()) {
      throw GrainlineException.invalid(ref + " has a column \"" + name + "\" already");
    }
    for (Ref reader : snapshot.project().graph().children(ref)) {
      boolean isRead =
          snapshot.project().has(reader) && snapshot.project().columns().of(reader).isUnderstood();
      if (!isRead
          && Stream.concat(
                  Stream.of(reader),
                  snapshot.project().graph().descendants(Set.of(reader)).stream())
              .flatMap(each -> files.paths(each).stream())
              .anyMatch(path -> files.document(path).mentions(column.name()))) {
        throw GrainlineException.invalid(
            reader.name()
                + " may use \""
                + column.name()
                + "\", and it has a mistake or SQL that is not understood: put that right first");
      }
    }
  }
}
