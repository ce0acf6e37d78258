package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.EngineException;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Locale;

/** Sets who holds a privilege. A grantee is a user's name, or {@code role NAME}. */
record Grants(TrinoSession session, RetryingClient client) {
  /** See {@link Session#grant}. */
  boolean set(TableName table, String privilege, List<String> grantees) {
    if (!privilege.matches("[A-Za-z]+")) {
      throw GrainlineException.invalid(
          quote(privilege) + " is not a privilege: write select, insert, update or delete");
    }
    String granted = privilege.toUpperCase(Locale.ROOT) + " ON " + table.sql();
    List<String> wanted = grantees.stream().map(Grants::principal).toList();
    try {
      wanted.forEach(principal -> session.write("GRANT " + granted + " TO " + principal));
      for (String principal : holders(table, privilege)) {
        if (wanted.stream().noneMatch(principal::equalsIgnoreCase)) {
          session.write("REVOKE " + granted + " FROM " + principal);
        }
      }
      return true;
    } catch (EngineException e) {
      if (ErrorCode.of(e) != ErrorCode.NOT_SUPPORTED) {
        throw e;
      }
      return false;
    }
  }

  /** Those who hold the privilege now, other than the one who builds the table. */
  private List<String> holders(TableName table, String privilege) {
    return client
        .query(
            """
            SELECT DISTINCT grantee_type, grantee FROM information_schema.table_privileges
            WHERE table_schema = %s AND table_name = %s AND privilege_type = upper(%s)
              AND grantee <> current_user"""
                .formatted(
                    Sql.text(CatalogCache.fold(table.schema())),
                    Sql.text(CatalogCache.fold(table.name())),
                    Sql.text(privilege)))
        .stream()
        .map(row -> row.text(0) + " " + quote(row.text(1)))
        .toList();
  }

  private static String principal(String grantee) {
    String name = grantee.replaceFirst("(?i)^role\\s+", "");
    return (name.equals(grantee) ? "USER " : "ROLE ") + quote(name);
  }
}
