package dev.grainline.cli.internal.lsp;

import dev.grainline.diagnostic.Location;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Declared;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.InputColumn;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Reference;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds each column's name in the files of one source or model, and what it stands for. */
final class Mentions {
  /** The keys whose expressions see the input, before {@code select} has named anything. */
  private static final Set<String> BEFORE_SELECT = Set.of("select", "where", "join");

  /** The keys that list a model's own columns, and are not traced. */
  private static final Set<String> LISTING =
      Set.of("sort_by", "bucket_by", "indexes", "additivity", "time");

  private final EditedFiles files;
  private final Ref ref;
  private final boolean hasQuery;
  private final Document yaml;
  private final List<YamlWord> words;
  private final Flow output;
  private final Set<Mention> found = new LinkedHashSet<>();

  private Mentions(Snapshot snapshot, Ref ref) {
    Declared declared = snapshot.project().node(ref).declared();
    this.files = snapshot.files();
    this.ref = ref;
    this.hasQuery = declared.settings().has(ModelKeys.SQL);
    this.yaml = files.document(declared.path());
    this.words = YamlWord.in(yaml);
    this.output = snapshot.project().columns().of(ref).flow();
  }

  /** None if it does not load. */
  static List<Mention> of(Snapshot snapshot, Ref ref) {
    if (!snapshot.project().has(ref)) {
      return List.of();
    }
    Mentions mentions = new Mentions(snapshot, ref);
    Recording recording = new Recording(snapshot.project(), ref);
    mentions.words.forEach(mentions::declared);
    recording.pieces.forEach(mentions::inSql);
    recording.names.forEach(mentions::underKey);
    return List.copyOf(mentions.found);
  }

  private void declared(YamlWord word) {
    String name = word.text().value();
    List<String> keys = word.keys();
    if (word.isKey() && word.isUnder("columns")) {
      boolean isComputed =
          words.stream()
              .anyMatch(
                  other ->
                      other.isKey()
                          && other.isUnder("columns", name)
                          && Set.of("agg", "expr").contains(other.text().value()));
      add(word, own(name), isComputed ? Mention.Role.DEFINES : Mention.Role.DESCRIBES);
    } else if (word.isKey() ? isDefinition(word) : isNaming(word)) {
      add(word, own(name), Mention.Role.DEFINES);
    } else if (word.isKey() && keys.contains("unit_tests")) {
      keys.stream()
          .flatMap(key -> Ref.parse(key).stream())
          .findFirst()
          .or(() -> Optional.of(ref).filter(unused -> keys.contains("expect")))
          .ifPresent(
              relation -> add(word, new Symbol.OfRelation(relation, name), Mention.Role.READS));
    } else if (!keys.isEmpty() && LISTING.contains(keys.get(0))) {
      String column = name.replaceFirst("(?i)\\s+(asc|desc)$", "");
      if (output.listed(column).isPresent() && !word.parent().equals("reason")) {
        yaml.find(column, word.at().from(), word.at().to())
            .forEach(at -> add(at, own(column), Mention.Role.READS, Optional.empty()));
      }
    }
  }

  /** Whether a value is the name of a column that the kind makes. */
  private static boolean isNaming(YamlWord value) {
    return value.isUnder("branch_column")
        || value.isUnder("as")
        || value.isUnder("position")
        || value.isUnder("nest", "as");
  }

  private static boolean isDefinition(YamlWord key) {
    return (key.parent().equals("select") && !key.keys().contains("grants"))
        || (key.parent().equals("columns") && key.keys().contains("join"));
  }

  private void underKey(Recording.Name named) {
    TracedColumn column = named.rows().find(named.name()).orElse(null);
    if (column == null || !named.key().file().equals(yaml.path())) {
      return;
    }
    int start = yaml.offset(named.key());
    if (words.stream()
        .anyMatch(
            word -> word.at().from() == start && !word.isKey() && word.parent().equals("to"))) {
      inRelationship(column, start);
      return;
    }
    int end =
        words.stream()
            .filter(word -> word.at().from() == start)
            .mapToInt(YamlWord::end)
            .max()
            .orElse(start + named.key().length());
    for (YamlWord word : words) {
      Stretch at = word.at();
      boolean isName =
          word.text()
              .value()
              .replaceFirst("(?i)\\s+(asc|desc)$", "")
              .equalsIgnoreCase(named.name());
      // A column's entry is where its tests are reported, and only its key is its name.
      boolean isOwnEntry =
          word.keys().size() > 1
              && word.keys().get(0).equals("columns")
              && word.keys().get(1).equalsIgnoreCase(named.name());
      if (isName
          && at.from() >= start
          && at.to() <= end
          && !isOwnEntry
          && !(word.isKey()
              && (isDefinition(word) || word.isUnder("columns") || word.keys().isEmpty()))) {
        yaml.find(named.name(), at.from(), at.to())
            .forEach(name -> add(name, resolve(column, name), Mention.Role.READS, column.type()));
      }
    }
  }

  /** A test reports the other side's columns at its {@code to}, and names them beside that. */
  private void inRelationship(TracedColumn column, int to) {
    words.stream()
        .filter(
            key ->
                key.isKey()
                    && key.text().value().equals("relationships")
                    && key.at().from() < to
                    && to < key.end())
        .flatMap(
            test ->
                words.stream()
                    .filter(
                        word ->
                            test.at().from() < word.at().from() && word.at().to() <= test.end()))
        .filter(
            word ->
                Set.of("field", "fields").contains(word.parent())
                    && column.isNamed(word.text().value()))
        .forEach(word -> add(word, resolve(column, word.at()), Mention.Role.READS));
  }

  private void inSql(Recording.Piece piece) {
    Map<Slot, Symbol> aliases = new HashMap<>();
    Set<Integer> passing = new HashSet<>();
    for (Output column : piece.own().isEmpty() ? piece.bound().output() : List.<Output>of()) {
      String name = column.name().orElse("");
      List<Slot> named = aliased(new Scalar.Ref(column.slot()));
      named.forEach(slot -> aliases.put(slot, own(name)));
      if (!column.slot().isAliased()) {
        passing.add(column.slot().range().to());
      }
    }
    aliases.forEach(
        (slot, symbol) ->
            alias(piece, slot)
                .ifPresent(
                    at -> add(at, symbol, Mention.Role.DEFINES, Optional.ofNullable(slot.type()))));
    for (Reference reference : piece.bound().references()) {
      String name = reference.name().text();
      Stretch at = place(piece, reference.name().range(), name).orElse(null);
      if (at == null) {
        continue;
      }
      Optional<SqlType> type = piece.bound().type(reference.value());
      InputColumn input = reference.input().orElse(null);
      if (input != null) {
        input(piece, input, at).ifPresent(symbol -> add(at, symbol, Mention.Role.READS, type));
        if (passing.contains(reference.name().range().to())) {
          add(at, own(name), Mention.Role.PASSES, type);
        }
        continue;
      }
      for (Slot slot : definers(piece, reference)) {
        alias(piece, slot)
            .ifPresent(
                alias -> {
                  Symbol symbol = aliases.getOrDefault(slot, new Symbol.Local(alias));
                  add(alias, symbol, Mention.Role.DEFINES, Optional.ofNullable(slot.type()));
                  add(at, symbol, Mention.Role.READS, type);
                });
      }
    }
  }

  /**
   * The items that give a name: those behind a column, or the one whose alias stands for its value.
   */
  private static List<Slot> definers(Recording.Piece piece, Reference reference) {
    String name = reference.name().text();
    List<Slot> behind =
        aliased(reference.value()).stream()
            .filter(slot -> name.equalsIgnoreCase(slot.name()))
            .toList();
    return !behind.isEmpty()
        ? behind
        : piece.bound().nodes().stream()
            .flatMap(node -> node.columns().stream())
            .filter(slot -> slot.isAliased() && name.equalsIgnoreCase(slot.name()))
            .distinct()
            .min(
                Comparator.comparingInt(
                    slot -> Math.abs(slot.range().to() - reference.name().range().from())))
            .stream()
            .toList();
  }

  /** The nearest aliases behind a value that is passed on under its name. */
  private static List<Slot> aliased(Scalar value) {
    List<Slot> slots = new ArrayList<>();
    Set<Slot> seen = new HashSet<>();
    Deque<Scalar> open = new ArrayDeque<>(List.of(value));
    while (!open.isEmpty()) {
      Scalar next = open.remove();
      if (next instanceof Scalar.Merged merged) {
        open.addAll(merged.branches());
      } else if (next instanceof Scalar.Ref column && seen.add(column.slot())) {
        if (column.slot().isAliased()) {
          slots.add(column.slot());
        } else {
          open.add(column.slot().value());
        }
      }
    }
    return slots.stream().filter(slot -> Objects.equals(slot.name(), slots.get(0).name())).toList();
  }

  private Optional<Symbol> input(Recording.Piece piece, InputColumn input, Stretch at) {
    if (input.relation().startsWith("this.")) {
      return piece
          .own()
          .flatMap(rows -> rows.find(input.name()))
          .map(column -> resolve(column, at));
    }
    return input.relation().startsWith("previous.")
        ? Optional.of(own(input.name()))
        : Ref.parse(input.relation().replaceFirst("^as_of\\.", "ref."))
            .map(relation -> new Symbol.OfRelation(RejectsNode.owner(relation), input.name()));
  }

  /**
   * A column of the rows in a model is its input's, until the model's SQL or {@code select} names
   * it.
   */
  private Symbol resolve(TracedColumn column, Stretch at) {
    List<String> keys =
        words.stream()
            .filter(word -> at.path().equals(yaml.path()) && word.at().touches(at.from()))
            .findFirst()
            .map(YamlWord::keys)
            .orElse(List.of());
    boolean isEarly =
        !keys.contains("columns")
            ? !Collections.disjoint(keys, BEFORE_SELECT)
            : keys.contains("join");
    boolean isNamedHere =
        !keys.contains("tests")
            && !isEarly
            && (hasQuery
                || words.stream()
                    .anyMatch(
                        word ->
                            word.isKey()
                                && isDefinition(word)
                                && column.isNamed(word.text().value())));
    return column
        .copyOf()
        .filter(copied -> !isNamedHere && column.isNamed(copied.name()))
        .<Symbol>map(copied -> new Symbol.OfRelation(copied.relation(), copied.name()))
        .orElse(own(column.name()));
  }

  /** An alias ends its item. */
  private Optional<Stretch> alias(Recording.Piece piece, Slot slot) {
    String name = Objects.toString(slot.name(), "");
    Range item = slot.range();
    if (item.from() < 0 || item.to() > piece.text().sql().length()) {
      return Optional.empty();
    }
    List<Stretch> names = new Document("", piece.text().sql()).find(name, item.from(), item.to());
    return names.stream()
        .reduce((first, later) -> later)
        .flatMap(last -> place(piece, new Range(last.from(), last.to()), name));
  }

  /** Where a name was written; nothing if a var, or the kind itself, put it into the SQL. */
  private Optional<Stretch> place(Recording.Piece piece, Range range, String name) {
    Location at = piece.text().locate(range);
    Document document = at.file().equals(yaml.path()) ? yaml : files.document(at.file());
    int from = document.offset(at);
    return document
        .find(name, from, Math.min(document.text().length(), from + name.length() + 2))
        .stream()
        .findFirst()
        .filter(unused -> at.line() > 0);
  }

  private Symbol own(String name) {
    return new Symbol.OfRelation(ref, name);
  }

  private void add(YamlWord word, Symbol symbol, Mention.Role role) {
    yaml.find(word.text().value(), word.at().from(), word.at().to())
        .forEach(at -> add(at, symbol, role, Optional.empty()));
  }

  private void add(Stretch at, Symbol symbol, Mention.Role role, Optional<SqlType> type) {
    found.add(new Mention(at, symbol, role, type));
  }
}
