package dev.grainline.profile;

import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.util.List;

/** The answer to a question about a relation's values. */
public record Table(List<Column> columns, List<Row> rows) {}
