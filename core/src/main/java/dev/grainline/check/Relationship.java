package dev.grainline.check;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.model.Reference;
import dev.grainline.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code relationships: {to: ref.customers, field: id}}. A key with a NULL in it passes. */
record Relationship(TestScope focus, Reference to, List<String> fields) implements RowRule {
  private static final String DESCRIPTION =
      "Every value that is not NULL is found in another relation.";
  private static final Key<Reference> TO =
      Key.of("to", Reference.SHAPE, "The relation that holds the values.").required();
  private static final Key<String> FIELD =
      Key.of("field", Shapes.TEXT, "Its column; by default, the one of the same name.");
  private static final Key<List<String>> COLUMNS =
      Key.of("columns", Shapes.NAMES, "The columns that together point at it.").required();
  private static final Key<List<String>> FIELDS =
      Key.of("fields", Shapes.NAMES, "Its columns, in the same order; by default, the same names.");

  static final TestKind<Settings> OF_COLUMN =
      TestKind.of(
          "relationships",
          Section.of("a column's relationships test", TO, FIELD),
          DESCRIPTION,
          (options, draft) ->
              Optional.of(
                  new Relationship(
                      draft.focus(),
                      options.get(TO),
                      List.of(options.find(FIELD).orElse(draft.focus().column())))));
  static final TestKind<Settings> OF_COLUMNS =
      TestKind.of(
          "relationships",
          Section.of("a relationships test of several columns", COLUMNS, TO, FIELDS),
          DESCRIPTION,
          Relationship::read);

  private static Optional<Rule> read(Settings options, TestKind.Draft draft) {
    List<String> columns = options.get(COLUMNS);
    List<String> fields = options.find(FIELDS).orElse(columns);
    return columns.isEmpty() || columns.size() != fields.size()
        ? draft.refuse("columns and fields do not pair up", "list one field for each column")
        : Optional.of(new Relationship(draft.focus().on(columns), options.get(TO), fields));
  }

  @Override
  public String definition() {
    return focus.define("relationships", to, Sql.quoteAll(fields));
  }

  @Override
  public List<Reference> references() {
    return List.of(to);
  }

  @Override
  public String violation(TestExecution trial) {
    String parent = trial.subject().whole(to.ref()) + " AS parent";
    List<String> conditions = new ArrayList<>();
    List<String> equal = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      String own = TestExecution.TESTED + "." + trial.column(focus.columns().get(i)).sql();
      conditions.add(own + " IS NOT NULL");
      equal.add("parent." + quote(fields.get(i)) + " = " + own);
    }
    conditions.add(
        "NOT EXISTS " + Sql.subquery("SELECT 1 FROM " + parent + Sql.where(Sql.and(equal))));
    return Sql.and(conditions);
  }

  @Override
  public String offence() {
    return "whose "
        + String.join(", ", focus.columns())
        + " is not in "
        + to
        + " ("
        + String.join(", ", fields)
        + ")";
  }
}
