package dev.grainline.example;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Invents the example project's data: a lodging marketplace over the first quarter of 2024. It
 * needs only the JDK, so from the repository's root it runs as
 *
 * <pre>java cli/src/test/java/dev/grainline/example/ExampleData.java example-project/data</pre>
 */
final class ExampleData {
  private static final long SEED = 2024;
  private static final ZoneId ZONE = ZoneId.of("America/New_York");
  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(2024, 3, 31);
  private static final int DAY_SECONDS = 23 * 3600; // also fits the day that the clocks shorten
  private static final int GUESTS = 400;
  private static final List<String> CITIES =
      List.of("Austin,US", "Boston,US", "Denver,US", "Montr\u00e9al,CA", "Toronto,CA", "Oaxaca,MX");
  private static final List<String> TIERS = List.of("basic", "plus", "pro");
  private static final List<String> ROOMS = List.of("entire_home", "entire_home", "private_room");
  private static final List<String> DEVICES = List.of("ios", "ios", "android", "web", "web");
  private static final List<String> BUTTONS = List.of("photos", "photos", "map", "save", "book");

  private record Host(String country, String tier) {}

  private record Listing(int host, String city, String room, int price) {}

  private final Random random = new Random(SEED);
  private final Map<String, List<String>> files = new TreeMap<>();
  private final NavigableMap<Integer, Host> hosts = new TreeMap<>();
  private final NavigableMap<Integer, Listing> listings = new TreeMap<>();
  private int lastHost;
  private int lastListing = 100;
  private int lastView = 10_000;
  private int lastBooking = 5_000;

  private ExampleData() {}

  public static void main(String[] args) throws IOException {
    for (Map.Entry<String, List<String>> file : generate().entrySet()) {
      Path path = Path.of(args[0], file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, String.join("\n", file.getValue()) + "\n");
    }
  }

  /** The lines of each file, by its path under {@code data}. */
  static Map<String, List<String>> generate() {
    ExampleData data = new ExampleData();
    CITIES.forEach(city -> data.add("cities.csv", "city,country", city));
    FIRST_DAY.datesUntil(LAST_DAY.plusDays(1)).forEach(data::live);
    return data.files;
  }

  private void live(LocalDate day) {
    boolean opening = day.equals(FIRST_DAY);
    if (opening || day.getDayOfWeek() == DayOfWeek.SUNDAY) {
      extractHosts(day, opening ? 40 : 2);
    }
    changeListings(day, opening ? 60 : random.nextInt(2));
    listings.forEach((id, listing) -> quotePrices(day, id, listing));
    int age = (int) ChronoUnit.DAYS.between(FIRST_DAY, day);
    for (int views = 45 + age / 4 + random.nextInt(20); views > 0; views--) {
      // Early guests come back more often, and new ones keep arriving.
      int guests = GUESTS / 4 + age * 3;
      visit(day, 1 + Math.min(random.nextInt(guests), random.nextInt(guests * 2)));
    }
  }

  /**
   * A full extract each week, in which hosts join, change tier, and leave once they list nothing.
   */
  private void extractHosts(LocalDate day, int joining) {
    if (!hosts.isEmpty()) {
      hosts.keySet().stream()
          .filter(id -> listings.values().stream().noneMatch(listing -> listing.host() == id))
          .findFirst()
          .ifPresent(hosts::remove);
      hosts.replaceAll((id, host) -> chance(6) ? new Host(host.country(), pick(TIERS)) : host);
    }
    for (int i = 0; i < joining; i++) {
      hosts.put(++lastHost, new Host(pick(CITIES).split(",", -1)[1], pick(TIERS)));
    }
    hosts.forEach(
        (id, host) ->
            add("hosts/" + day + ".csv", "host_id,country,tier", id, host.country(), host.tier()));
  }

  /** A feed of changes, made in the day's first minutes, before any guest is about. */
  private void changeListings(LocalDate day, int created) {
    for (int i = 0; i < created; i++) {
      int host = pick(List.copyOf(hosts.keySet()));
      String city = pick(CITIES).split(",", -1)[0];
      listings.put(++lastListing, new Listing(host, city, pick(ROOMS), 60 + random.nextInt(180)));
      recordChange(lastListing, "I", at(day, 0));
    }
    int repriced = pick(List.copyOf(listings.keySet()));
    Listing old = listings.get(repriced);
    int price = old.price() + pick(List.of(-10, -5, 5, 10, 15));
    listings.put(repriced, new Listing(old.host(), old.city(), old.room(), price));
    recordChange(repriced, "U", at(day, 60));
    if (chance(20)) {
      int removed = pick(List.copyOf(listings.keySet()));
      recordChange(removed, "D", at(day, 120));
      listings.remove(removed);
    }
  }

  private void recordChange(int id, String op, Instant time) {
    Listing listing = listings.get(id);
    add(
        "listings.csv",
        "listing_id,host_id,city,room_type,base_price,op,changed_at",
        id,
        listing.host(),
        listing.city(),
        listing.room(),
        listing.price(),
        op,
        time);
  }

  /** Every other week, a listing quotes its next seven nights. */
  private void quotePrices(LocalDate day, int id, Listing listing) {
    if ((day.toEpochDay() + id) % 14 == 0) {
      String nights =
          day.plusDays(1)
              .datesUntil(day.plusDays(8))
              .map(night -> "{\"night\":\"" + night + "\",\"price\":" + price(listing, night) + "}")
              .collect(joining(","));
      files
          .computeIfAbsent("price_quotes.jsonl", path -> new ArrayList<>())
          .add(
              "{\"listing_id\":"
                  + id
                  + ",\"quoted_on\":\""
                  + day
                  + "\",\"nights\":["
                  + nights
                  + "]}");
    }
  }

  private static BigDecimal price(Listing listing, LocalDate night) {
    boolean weekend =
        night.getDayOfWeek() == DayOfWeek.FRIDAY || night.getDayOfWeek() == DayOfWeek.SATURDAY;
    return BigDecimal.valueOf(listing.price() * (weekend ? 125L : 100L), 2);
  }

  /** A page view, which may be sent twice, be clicked on much later, and end in a booking. */
  private void visit(LocalDate day, int guest) {
    int view = ++lastView;
    int listing = pick(List.copyOf(listings.keySet()));
    String device = DEVICES.get((guest + (chance(20) ? 2 : 0)) % DEVICES.size());
    Instant time = at(day, 300 + random.nextInt(DAY_SECONDS - 600));
    int copies = chance(4) ? 2 : 1;
    for (int copy = 0; copy < copies; copy++) {
      Instant sent = time.plusSeconds(copy * (chance(20) ? 9000L : 3L + random.nextInt(1800)));
      addEvent(
          "page_views",
          sent,
          "view_id,guest_id,listing_id,device,viewed_at",
          view,
          guest,
          listing,
          device,
          sent);
    }
    while (chance(28)) {
      String button = pick(BUTTONS);
      Instant clicked = time.plusSeconds(2L + random.nextInt(chance(10) ? 30 * 3600 : 240));
      for (int copy = chance(3) ? 2 : 1; copy > 0; copy--) {
        addEvent("clicks", clicked, "view_id,button,clicked_at", view, button, clicked);
      }
    }
    if (chance(12)) {
      book(day, guest, listing, time.plusSeconds(240));
    }
  }

  private void book(LocalDate day, int guest, int listing, Instant time) {
    LocalDate checkIn = day.plusDays(1 + random.nextInt(30));
    int nights = 1 + random.nextInt(6);
    BigDecimal amount =
        checkIn
            .datesUntil(checkIn.plusDays(nights))
            .map(night -> price(listings.get(listing), night))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    addEvent(
        "bookings",
        time,
        "booking_id,listing_id,guest_id,booked_at,check_in,nights,amount,status",
        ++lastBooking,
        listing,
        guest,
        time,
        checkIn,
        nights,
        amount,
        chance(10) ? "declined" : "confirmed");
  }

  /** Events are in a file for each month; those after the last day have not happened yet. */
  private void addEvent(String folder, Instant time, String header, Object... cells) {
    LocalDate day = LocalDate.ofInstant(time, ZONE);
    if (!day.isAfter(LAST_DAY)) {
      add(folder + "/" + day.toString().substring(0, 7) + ".csv", header, cells);
    }
  }

  private void add(String path, String header, Object... cells) {
    files
        .computeIfAbsent(path, first -> new ArrayList<>(List.of(header)))
        .add(Stream.of(cells).map(String::valueOf).collect(joining(",")));
  }

  private static Instant at(LocalDate day, int second) {
    return day.atStartOfDay(ZONE).toInstant().plusSeconds(second);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
