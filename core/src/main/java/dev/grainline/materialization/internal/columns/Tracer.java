package dev.grainline.materialization.internal.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.check.Quarantine;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Layout;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.template.Template;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gathers what one model reads while its kind says what its columns are. A kind must {@link #use}
 * each column that can change its rows, and make each output from all that can change its values.
 */
public final class Tracer {
  private static final int DIGEST_BYTES = 16;

  final Node node;
  final Surroundings surroundings;
  final Set<ColumnRef> uses = new LinkedHashSet<>();
  final Set<Ref> wholeInputs = new LinkedHashSet<>();
  final List<Diagnostic> problems = new ArrayList<>();

  /** Whether fingerprints are wanted. */
  final boolean isDetailed;

  /** All that decides which rows there are, unless {@link #hasUnknownFacts}. */
  final Set<String> facts = new TreeSet<>();

  boolean hasUnknownFacts;
  boolean isUnderstood = true;
  boolean onlyPassesRows;
  Optional<Bound> query = Optional.empty();

  Tracer(Node node, Surroundings surroundings, boolean isDetailed) {
    this.node = node;
    this.surroundings = surroundings;
    this.isDetailed = isDetailed;
  }

  public Dialect dialect() {
    return surroundings.dialect();
  }

  /** The columns of an input, each of which comes from itself. Those that cut it are used. */
  public Flow relation(Node input) {
    Ref ref = input.ref();
    if (input instanceof RejectsNode) {
      return rejects(surroundings.node(ref));
    }
    Flow own = surroundings.columns(input);
    Flow flow =
        new Flow(
            own.columns().stream()
                .map(each -> TracedColumn.stored(new ColumnRef(ref, each.name()), each.type()))
                .toList(),
            own.unlisted().map(others -> new Unlisted(Set.of(ref), Set.of(), others.isOnlyDs())),
            Set.of(ref));
    Timing timing = input.timing();
    boolean hasWindow = node.calendar().isPresent();
    if (timing.isTimed() && (hasWindow || timing.form() == Timing.Form.SOURCE)) {
      use(flow, List.of(timing.timeColumn()));
      timing.calendar().ifPresent(unused -> use(flow, List.of(TimeSql.DS)));
    } else if (hasWindow && timing.form() == Timing.Form.VERSIONS) {
      use(flow, Versions.VALIDITY);
    }
    return flow;
  }

  /** Rejects are other rows than their owner's, so any change of the owner may change them. */
  private Flow rejects(Node owner) {
    Set<ColumnRef> any = Set.of(ColumnRef.any(owner.ref()));
    uses.addAll(any);
    wholeInputs.add(owner.ref());
    List<Column> added =
        owner instanceof SourceNode ? ImportTable.REJECTS : List.of(Quarantine.FAILED_TESTS);
    return (owner instanceof SourceNode ? Flow.of(List.of()) : relation(owner))
        .plus(
            added.stream()
                .map(each -> TracedColumn.from(each.name(), any).typed(Optional.of(each.type())))
                .toList());
  }

  /** As {@code Catalog.pathColumns}. */
  public List<String> pathColumns(Node origin) {
    return pathColumns(origin, surroundings);
  }

  public static List<String> pathColumns(Node origin, Surroundings surroundings) {
    List<String> columns = new ArrayList<>();
    Set<Ref> seen = new HashSet<>();
    Deque<Node> open = new ArrayDeque<>(List.of(origin));
    while (!open.isEmpty()) {
      Node next = open.remove();
      if (next instanceof SourceNode source) {
        columns.addAll(surroundings.pathColumns(source));
      } else if (next instanceof ModelNode model
          && model.declared().find(ModelKeys.SELECT).isEmpty()
          && seen.add(model.ref())) {
        model.recipe().inputs().forEach(input -> input.origin().ifPresent(open::add));
      }
    }
    return columns;
  }

  /** The columns of the model's hand-written SQL. */
  public Flow query(Template sql) {
    SqlTrace trace = new SqlTrace(this, sql, Optional.empty());
    query = trace.bound().filter(unused -> isDetailed);
    return trace.result();
  }

  /**
   * The values of expressions over rows, one for each, which may name those before it where the
   * engine allows that.
   *
   * @param alias what may qualify the columns of the rows
   * @param ds the column that the tag {@code ds} stands for
   */
  public List<TracedColumn> select(
      Flow rows, String alias, String ds, List<Item> items, Optional<Template> where) {
    return items.isEmpty() && where.isEmpty()
        ? List.of()
        : new RowSelect(this, rows, alias, ds).of(items, where);
  }

  /** The value of one expression over rows, in which the tag {@code ds} is their column. */
  public TracedColumn value(Flow rows, String alias, String name, Template sql) {
    return select(rows, alias, TimeSql.DS, List.of(new Item(name, sql)), Optional.empty()).get(0);
  }

  /** An expression with a name. */
  public record Item(String name, Template sql) {}

  /** The column that a key of the model names. One that is missing is reported, and made up. */
  public TracedColumn require(Flow rows, String name, Location at) {
    surroundings.named(name, rows, at);
    return rows.find(name)
        .orElseGet(
            () -> {
              problems.add(unknown(rows, name, at));
              return TracedColumn.of(name, List.of());
            });
  }

  public List<TracedColumn> require(Flow rows, List<String> names, Location at) {
    return names.stream().map(name -> require(rows, name, at)).toList();
  }

  /** The columns that an {@code order_by} names, which are used. */
  public void order(Flow rows, List<String> orderBy, Location at) {
    use(
        require(
            rows, orderBy.stream().map(term -> Layout.Order.parse(term).column()).toList(), at));
  }

  /** The grain, which is used, without a {@code ds} that only names the model's partition. */
  public List<TracedColumn> keys(Model model, Flow rows) {
    List<TracedColumn> keys = require(rows, model.grain(), model.at(ModelKeys.GRAIN));
    use(keys);
    return keys.stream()
        .filter(key -> node.calendar().isEmpty() || !key.isNamed(TimeSql.DS))
        .distinct()
        .toList();
  }

  /**
   * Adds {@link Input#PARTITION}, and {@code ds} if it is missing, from the columns that tell it.
   */
  public Flow placed(Flow rows, Timing reader, List<TracedColumn> placing) {
    use(placing);
    Column column = TimeSql.dsColumn(reader.size().orElseThrow());
    TracedColumn ds = TracedColumn.of(column, placing).marked(fingerprint("partition", placing));
    TracedColumn own =
        rows.find(TimeSql.DS)
            .map(unlisted -> TracedColumn.of(TimeSql.DS, List.of(unlisted, ds)))
            .orElse(ds);
    return new Flow(
            rows.columns(), rows.unlisted().filter(others -> !others.isOnlyDs()), rows.shapedBy())
        .listing(List.of(own, ds.named(Input.PARTITION)));
  }

  /** The columns, in the types that the model declares. */
  public Flow typed(Flow rows) {
    List<Column> declared = node.declared().typedColumns();
    return rows.with(
        rows.columns().stream()
            .map(
                column ->
                    Column.find(declared, column.name())
                        .map(own -> cast(column, own.type()))
                        .orElse(column))
            .toList());
  }

  private TracedColumn cast(TracedColumn column, SqlType type) {
    return column.type().equals(Optional.of(type))
        ? column
        : new TracedColumn(
            column.name(),
            Optional.of(type),
            column.from(),
            Optional.empty(),
            fingerprint("as " + type, List.of(column)));
  }

  /** Notes that these columns decide which rows there are. */
  public void use(Collection<TracedColumn> columns) {
    for (TracedColumn column : columns) {
      uses.addAll(column.from());
      column.fingerprint().ifPresentOrElse(this::fact, () -> hasUnknownFacts = true);
    }
  }

  /** The same, for those of these names that the rows have. */
  public void use(Flow rows, List<String> names) {
    use(names.stream().flatMap(name -> rows.find(name).stream()).toList());
  }

  /** The same, for every column that the rows have or may come to have. */
  public void useAll(Flow rows) {
    uses.addAll(rows.from());
    wholeInputs.addAll(rows.shapedBy());
    hasUnknownFacts = true;
  }

  /** Notes something else that decides which rows there are. */
  public void fact(String text) {
    if (isDetailed) {
      facts.add(text);
    }
  }

  /** Says that the kind gives just its input's rows, so that the model can have fingerprints. */
  public void onlyPassesRows() {
    onlyPassesRows = true;
  }

  public void error(Location at, String message, String fix) {
    problems.add(Diagnostic.error(at, message, fix));
  }

  /**
   * Makes the model depend on every column of its inputs, and gives rows of which nothing is known.
   */
  public Flow giveUp() {
    isUnderstood = false;
    Set<ColumnRef> any = new LinkedHashSet<>();
    inputs().forEach(input -> any.add(ColumnRef.any(input)));
    return new Flow(List.of(), Optional.of(Unlisted.from(any)), inputs());
  }

  Set<Ref> inputs() {
    return node.edges().stream()
        .filter(edge -> edge.mode() != Edge.Mode.TESTED)
        .map(edge -> RejectsNode.owner(edge.input()))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Stands for an operation on some columns; nothing unless each of them has a fingerprint. */
  Optional<String> fingerprint(String operation, Collection<TracedColumn> parts) {
    if (!isDetailed || parts.stream().anyMatch(part -> part.fingerprint().isEmpty())) {
      return Optional.empty();
    }
    MessageDigest digest = Hashes.start();
    Stream.concat(
            Stream.of(operation),
            parts.stream()
                .map(part -> part.name() + " " + part.fingerprint().orElseThrow())
                .sorted())
        .forEach(word -> digest.update((word.length() + ":" + word).getBytes(UTF_8)));
    return Optional.of(HexFormat.of().formatHex(digest.digest(), 0, DIGEST_BYTES));
  }

  /** The error for a name in YAML, at the name itself if that is on the line of its key. */
  static Diagnostic unknown(Flow rows, String name, Location key) {
    Matcher word =
        Pattern.compile("(?<![\\p{L}\\p{N}_])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}_])")
            .matcher(key.excerpt());
    int start = Math.min(Math.max(0, key.column() - 1), key.excerpt().length());
    Location at =
        word.find(start)
            ? new Location(key.file(), key.line(), word.start() + 1, name.length(), key.excerpt())
            : key;
    return Diagnostic.error(
        at, "unknown column \"" + name + "\"", Suggestions.fix(name, rows.visible().names()));
  }
}
