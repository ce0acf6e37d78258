package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the kinds that repeat, gather or carry rows do to a profile. */
public final class Reshaping {
  private Reshaping() {}

  /**
   * One row for each element of a collection, in which the parent's columns are copies.
   *
   * @param as the column of a whole element, if the model names one
   * @param grain without the columns that are computed, which may be of an element
   */
  public static Profile exploded(
      Profile parent,
      String model,
      String collection,
      Optional<String> as,
      Optional<String> position,
      List<String> grain) {
    String array = ColumnSets.of(collection);
    Quantity whole = parent.quantity(array);
    Map<String, Quantity> own = new LinkedHashMap<>();
    Map<String, String> places = new HashMap<>();
    boolean isMap = whole.fields().keySet().equals(Set.of("key", "value"));
    if (whole.fields().isEmpty()
        || whole.fields().containsKey(Quantity.ELEMENT)
        || (as.isPresent() && !isMap)) {
      own.put(ColumnSets.of(as.orElse(array)), whole.element());
    } else {
      whole
          .fields()
          .forEach(
              (field, quantity) -> {
                String name = field.equals(TimeSql.DS) ? array + "_" + field : field;
                own.put(name, quantity.plus(whole.hazards()));
                places.put(ColumnSets.SLOT + field, name);
              });
    }
    position.map(ColumnSets::of).ifPresent(name -> places.put(ColumnSets.SLOT, name));
    Renaming unslotted =
        Renaming.ofAnything(
            name ->
                name.startsWith(ColumnSets.SLOT)
                    ? Stream.ofNullable(places.get(name)).toList()
                    : List.of(name));
    own.replaceAll(
        (name, quantity) -> quantity.fields().isEmpty() ? quantity.renamed(unslotted) : quantity);
    position.ifPresent(name -> own.put(ColumnSets.of(name), parent.rows.as(Quantity.Simple.FLAG)));
    boolean knowsElements = !whole.fields().isEmpty() || as.isPresent();
    if (whole.fields().isEmpty()) {
      Stream.of("key", "value")
          .filter(name -> !parent.columns.containsKey(name))
          .forEach(name -> own.putIfAbsent(name, whole.element()));
    }

    // The array's name and its size stand for the rows that its elements become.
    String siblings = ColumnSets.mark(model);
    Profile rows =
        parent.knowing(
            knowsElements ? ColumnSets.minus(ColumnSets.of(grain), own.keySet()) : Set.of());
    Map<String, Quantity> columns = new LinkedHashMap<>(rows.columns);
    columns.remove(array);
    columns.keySet().removeAll(own.keySet());
    columns.replaceAll(
        (name, quantity) ->
            quantity.nature().equals(new Quantity.Size(Set.of(Repeating.sizeOf(array))))
                ? quantity.as(new Quantity.Size(Set.of(siblings)))
                : quantity);
    Renaming parents =
        Renaming.keeping(
            name ->
                !own.containsKey(name)
                    && !name.equals(array)
                    && (knowsElements || !name.equals(ColumnSets.OTHERS)));
    rows = Repeating.multiplied(rows.withColumns(columns)).mentioning(parents);
    Hazard copy =
        new Hazard(
            new Hazard.Copy(
                model + " repeats it for every element of " + array, Repeating.AT_ITS_SOURCE),
            Hazard.Verdict.WRONG,
            ColumnSets.plus(parents.ofAny(rows.wholeRow()), Set.of(siblings, TimeSql.DS)),
            position.stream().map(name -> Set.of(ColumnSets.of(name))).toList());
    Profile copied =
        rows.eachColumn(
            quantity ->
                quantity.plus(
                    !knowsElements && quantity.traits().isInferred() ? copy.softened() : copy));
    if (!knowsElements) {
      Hazard unsure =
          copy.doubted()
              .because(
                  new Hazard.Copy(
                      "it is not known whether it is a field of "
                          + array
                          + ", or a column that "
                          + model
                          + " repeats for every element",
                      "declare the type of "
                          + array
                          + " where it is read, such as array(row(sku varchar, price int))"));
      copied =
          copied.withOther(
              parent.isOpen
                  ? whole.element().plus(rows.other.map(Hazard::doubted).hazards()).plus(unsure)
                  : whole.element());
    }
    Map<String, Quantity> all = new LinkedHashMap<>(copied.columns);
    own.forEach(
        (name, quantity) ->
            all.put(
                name,
                quantity.map(
                    hazard ->
                        hazard.ownedBy(
                            ColumnSets.minus(hazard.owner(), Set.of(array, ColumnSets.OTHERS))))));
    return copied.withColumns(all);
  }

  /** Some columns gathered into an array of rows, or one into an array of its values. */
  public static Profile nested(
      Profile input, String array, List<String> fields, Optional<String> scalar) {
    Set<String> gathered = ColumnSets.of(fields);
    Set<String> gone = ColumnSets.plus(gathered, scalar.map(ColumnSets::of).stream().toList());
    Profile rows = input.knowing(gone);
    Renaming inside =
        name -> gathered.contains(name) ? List.of(ColumnSets.SLOT + name, name) : List.of(name);
    Map<String, Quantity> elements = new LinkedHashMap<>();
    gathered.forEach(field -> elements.put(field, rows.quantity(field).renamed(inside)));
    scalar.ifPresent(
        name -> elements.put(Quantity.ELEMENT, rows.quantity(ColumnSets.of(name)).derived()));
    Map<String, Quantity> columns = new LinkedHashMap<>(rows.columns);
    columns.keySet().removeAll(gathered);
    columns.put(ColumnSets.of(array), Quantity.PLAIN.holding(elements));
    return rows.withColumns(columns).withKeys(List.of());
  }

  /** These columns are arrays with a slot for each span of time. */
  public static Profile slotted(Profile input, List<String> arrays) {
    Profile slotted = input;
    for (String array : ColumnSets.of(arrays)) {
      Quantity each = input.quantity(array).map(Reshaping::inSlots);
      slotted =
          slotted.with(
              array,
              new Quantity(each.nature(), List.of()).holding(Map.of(Quantity.ELEMENT, each)));
    }
    return slotted;
  }

  private static Hazard inSlots(Hazard hazard) {
    Set<String> slot = Set.of(ColumnSets.SLOT);
    return hazard.onlyUnless(
        hazard.unless().stream()
            .map(way -> way.contains(TimeSql.DS) ? ColumnSets.plus(way, slot) : way)
            .toList());
  }

  /** The rows of several inputs, which a column may tell apart. No claim holds across them. */
  public static Profile united(List<Profile> branches, Optional<String> branchColumn) {
    return Uniting.of(branches, branchColumn.map(ColumnSets::of), List.of(), "a union");
  }

  /** The branches of a model, each of which has its label in a column. */
  @Internal
  public static Profile united(
      List<Profile> branches, String column, List<String> labels, String model) {
    return Uniting.of(branches, Optional.of(ColumnSets.of(column)), labels, model);
  }

  /** Rows that outlive the partition that they came in, as in an entity history. */
  public static Profile carried(Profile input, boolean keepsClaims) {
    return Histories.carried(input, List.of(), true, keepsClaims);
  }

  /** Each partition states all rows anew; only {@code flows} are of their own partition alone. */
  public static Profile restated(Profile input, String why, List<String> flows) {
    return Histories.restated(input, why, List.of(), flows, List.of());
  }

  /**
   * The latest row of each entity of a history.
   *
   * @param isFull whether its input is of complete extracts
   */
  @Internal
  public static Profile latest(
      Profile input, List<String> grain, boolean isFull, boolean keepsClaims) {
    return Histories.carried(input, grain, isFull, keepsClaims);
  }

  /** The versions of an {@code scd2}, from its input and the latest rows of that. */
  @Internal
  public static Profile versions(Profile fed, Profile latest, String model, List<String> grain) {
    List<Set<String>> moments =
        List.of(
            Set.of("valid_from"),
            Set.of("valid_to"),
            Set.of(Condition.isTrue("is_current")),
            Condition.spans("valid_from", "valid_to"));
    return Histories.versioned(fed, latest, model, grain, moments);
  }

  /** The rows of {@code changes}, from its input and the latest rows of that. */
  @Internal
  public static Profile changes(Profile fed, Profile latest, String model, List<String> grain) {
    Profile rows = Histories.versioned(fed, latest, model, grain, List.of(Set.of("changed_at")));
    return Histories.echoing(rows, grain, "_before");
  }

  /** With each column's first value beside it, as in an {@code scd3}. */
  @Internal
  public static Profile withOriginals(Profile latest, List<String> grain) {
    return Histories.echoing(latest, grain, "_original");
  }

  /**
   * As {@link #restated(Profile, String, List)}, of the entities of a grain.
   *
   * @param states the columns that say {@code new} in one row of each entity
   */
  @Internal
  public static Profile restated(
      Profile input, String why, List<String> grain, List<String> flows, List<String> states) {
    return Histories.restated(input, why, grain, flows, states);
  }

  /**
   * Groups with an array that lists their input rows, each with its {@code ds} and these values.
   */
  @Internal
  public static Profile listing(
      Profile groups, String array, Profile input, List<String> grain, List<Template> values) {
    Map<String, Template> named = new LinkedHashMap<>();
    values.forEach(
        sql ->
            named.put(
                RowScope.of(input).column(RowScope.read(sql)).orElse(Refusals.label(sql)), sql));
    return groups.with(
        ColumnSets.of(array),
        Histories.listed(input, ColumnSets.minus(ColumnSets.of(grain), ColumnSets.DS), named));
  }

  /** One of the input's rows is kept for each value of a key, which starts with the grain. */
  @Internal
  public static Profile chosen(Profile input, List<String> grain, List<String> beyondGrain) {
    Set<String> key = ColumnSets.plus(ColumnSets.of(grain), ColumnSets.of(beyondGrain));
    Profile rows = input.knowing(key);
    return rows.each(
            quantity ->
                quantity.eachOwn(
                    hazard ->
                        Merger.identified(hazard, ColumnSets.of(grain))
                            .filtered()
                            .keyed(List.of(key))))
        .uniqueBy(key);
  }

  /**
   * These columns aggregate events, each of which is in reach of any number of rows that match it.
   *
   * @param match the columns in which the rows of one event agree
   * @param isShared whether an event counts in all of those rows, and not in one
   * @param withinDay the rows' time, if their reach is a day at most
   */
  @Internal
  public static Profile stitched(
      Profile input,
      String model,
      List<String> columns,
      List<String> match,
      boolean isShared,
      Optional<String> withinDay) {
    Set<String> owner = ColumnSets.of(match);
    withinDay
        .map(ColumnSets::of)
        .filter(
            time -> input.quantity(time).traits().type().equals(Optional.of(SqlType.Simple.DATE)))
        .ifPresent(time -> owner.addAll(List.of(time, TimeSql.DS)));
    Hazard shared =
        new Hazard(
            new Hazard.Copy(
                model + " gives an event to every row that has it in reach",
                "add credit: last to " + model + ", which gives it to one"),
            Hazard.Verdict.UNPROVED,
            owner,
            List.of());
    Hazard recurring =
        shared
            .ownedBy(ColumnSets.of(match))
            .because(
                new Hazard.Copy(
                    "it is a distinct count for each row of " + model,
                    "count the events in a rollup of their own"));
    Profile rows = input;
    for (String name : ColumnSets.of(columns)) {
      // A row's ds is not that of its events.
      Quantity own =
          input
              .quantity(name)
              .map(hazard -> hazard.ownedBy(ColumnSets.minus(hazard.owner(), ColumnSets.DS)));
      rows =
          rows.with(
              name,
              own.nature() instanceof Quantity.Distinct
                  ? own.plus(recurring)
                  : isShared ? own.plus(shared) : own);
    }
    return rows.settled();
  }

  /** What a kind gives that does not say what it does to its input's rows. */
  @Internal
  public static Profile untraced(String model) {
    return Repeating.untraced(
        "the kind of " + model + " does not say what it does to its rows", "");
  }
}
