package dev.grainline.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.grainline.config.Settings;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * What the JDBC driver is given for a target. It refuses a property that the URL has too, so those
 * that Grainline sets are taken out of the URL.
 */
record DriverSettings(String url, Properties properties) {
  private static final String TAGS = "clientTags";
  private static final String TOKEN_CACHE = "externalAuthenticationTokenCache";
  private static final List<String> OWN = List.of(TAGS, "source", "explicitPrepare");

  /** The settings of a connection whose statements have this source, and these tags too. */
  static DriverSettings of(Settings target, String source, String tags) {
    Properties properties = new Properties();
    properties.setProperty("user", target.get(TrinoAdapter.USER));
    properties.setProperty("password", target.get(TrinoAdapter.PASSWORD));
    properties.setProperty("accessToken", target.get(TrinoAdapter.TOKEN));
    properties.values().removeIf(""::equals);
    target
        .get(TrinoAdapter.PROPERTIES)
        .forEach(each -> properties.setProperty(each.name(), each.value()));

    String[] url = target.get(TrinoAdapter.URL).split("\\?", 2);
    Properties given = new Properties();
    given.putAll(properties);
    List<String> kept = new ArrayList<>();
    String tagsInUrl = "";
    for (String parameter : url.length == 1 ? new String[0] : url[1].split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length == 2) {
        given.setProperty(pair[0], pair[1]);
        if (pair[0].equals(TAGS)) {
          tagsInUrl = URLDecoder.decode(pair[1].replace("+", "%2B"), UTF_8);
        }
      }
      if (!OWN.contains(pair[0])) {
        kept.add(parameter);
      }
    }

    boolean logsInElsewhere = Boolean.parseBoolean(given.getProperty("externalAuthentication"));
    if (logsInElsewhere && !given.containsKey(TOKEN_CACHE)) {
      // Or each of a command's connections would send the user to the browser.
      properties.setProperty(TOKEN_CACHE, "MEMORY");
    }
    // Beside a token, a user's name asks to impersonate that user.
    boolean hasToken =
        logsInElsewhere || given.containsKey("accessToken") || given.containsKey("oauth2ClientId");
    if (!given.containsKey("user") && (!hasToken || given.containsKey("password"))) {
      properties.setProperty("user", System.getProperty("user.name"));
    }
    properties.setProperty(
        TAGS,
        Stream.of(tagsInUrl, properties.getProperty(TAGS, ""), tags)
            .filter(each -> !each.isEmpty())
            .collect(joining(",")));
    properties.setProperty("source", source);
    // A prepared statement would cost a round trip, and travel in a header of limited size.
    properties.setProperty("explicitPrepare", "false");
    return new DriverSettings(
        kept.isEmpty() ? url[0] : url[0] + "?" + String.join("&", kept), properties);
  }

  /** Both parts may hold secrets. */
  @Override
  public String toString() {
    return "DriverSettings";
  }
}
