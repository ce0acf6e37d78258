package dev.grainline.aggregate;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Every input row, oldest first, as its {@code ds} and the listed columns. */
record RowHistory() implements Aggregate {
  @Override
  public String name() {
    return "history";
  }

  @Override
  public String description() {
    return "ds and the columns listed in of, for each input row, oldest first";
  }

  @Override
  public Arity arity() {
    return Arity.LIST;
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    Dialect dialect = operand.dialect();
    List<Column> fields = new ArrayList<>(List.of(new Column(TimeSql.DS, scan.partition().type())));
    List<String> values = new ArrayList<>(List.of(scan.partition().sql()));
    List<String> order = new ArrayList<>(List.of(operand.time().orElseThrow().sql()));
    for (int i = 0; i < operand.values().size(); i++) {
      Column value = operand.values().get(i);
      if (!operand.labels().get(i).equalsIgnoreCase(TimeSql.DS)) {
        fields.add(new Column(operand.labels().get(i), value.stored()));
        values.add(value.sql());
        order.add(dialect.comparable(value.sql(), value.type()) + " NULLS LAST");
      }
    }
    SqlType row = new SqlType.RowOf(fields);
    String lift =
        dialect.collect(
            dialect.row(fields, values), row, String.join(", ", order), operand.condition());
    Fold.Part part = new Fold.Part(name(), lift, Monoid.APPEND, new SqlType.ArrayOf(row));
    return scan.fold(operand.name(), Fold.of(part, Scan.emptyArray(row, dialect)), window);
  }
}
