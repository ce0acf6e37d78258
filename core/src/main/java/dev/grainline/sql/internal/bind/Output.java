package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import java.util.Optional;
import java.util.Set;

/**
 * A column of a query's result.
 *
 * @param name absent if the engine makes one up in a way that is not known
 * @param origins the input columns that its value is computed from, with a window's keys
 * @param copyOf the input column whose values it has unchanged, but for the NULLs of an outer join
 *     or of a grouping set
 */
public record Output(
    Optional<String> name,
    Optional<SqlType> type,
    Set<InputColumn> origins,
    Optional<InputColumn> copyOf,
    Slot slot) {}
