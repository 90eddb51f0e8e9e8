package dev.shunt.analysis.protocol;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a value one text, whether it has travelled as text or in binary. */
final class PostgresValues {
  // The types' numbers in pg_type.
  private static final int BOOL = 16;
  private static final int BYTEA = 17;
  private static final int INT8 = 20;
  private static final int INT2 = 21;
  private static final int INT4 = 23;
  private static final int OID = 26;
  private static final int FLOAT4 = 700;
  private static final int FLOAT8 = 701;
  private static final int DATE = 1082;
  private static final int TIME = 1083;
  private static final int TIMESTAMP = 1114;
  private static final int TIMESTAMPTZ = 1184;
  private static final int NUMERIC = 1700;
  private static final int UUID_TYPE = 2950;
  private static final Set<Integer> ARRAYS = Set.of(1005, 1007, 1009, 1015, 1016, 1021, 1022, 1028);

  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|^(?i:null)$|[{},\"\\\\\\s]");
  private static final int NEGATIVE = 0x4000;
  private static final int MAX_DIGITS = 1000;

  private PostgresValues() {}

  /** Reads a row or a statement's parameters, and tells them to the exchange if there is one. */
  static void say(
      @Nullable Exchange exchange,
      Direction direction,
      ByteBuffer body,
      long offset,
      int[] types,
      int[] formats) {
    for (int i = 0, count = body.getChar(); i < count; i++) {
      int length = body.getInt();
      long at = offset + body.position();
      ByteBuffer value = Bytes.take(body, Math.max(0, length));
      if (exchange == null) {
        continue;
      }
      boolean binary = formats.length > 0 && formats[Math.min(i, formats.length - 1)] != 0;
      String text =
          length < 0 ? "\\N" : textOf(value.duplicate(), i < types.length ? types[i] : 0, binary);
      exchange.meant(direction, i == 0 ? "\n" : "\t", at - Integer.BYTES);
      if (text == null) {
        exchange.said(direction, value, at);
      } else {
        exchange.meant(direction, text, at);
      }
    }
  }

  /** Null if the bytes stand for themselves. */
  private static @Nullable String textOf(ByteBuffer value, int type, boolean binary) {
    try {
      return binary ? ofBinary(value, type) : ofText(value, type);
    } catch (RuntimeException unusual) {
      // Such as infinity, or another DateStyle.
      return null;
    }
  }

  private static @Nullable String ofText(ByteBuffer value, int type) {
    return switch (type) {
      case FLOAT4 -> plain(Float.toString(Float.parseFloat(Bytes.text(value))));
      case FLOAT8 -> plain(Double.toString(Double.parseDouble(Bytes.text(value))));
      case TIME -> LocalTime.parse(Bytes.text(value)).toString();
      case TIMESTAMP -> LocalDateTime.parse(Bytes.text(value).replace(' ', 'T')).toString();
      case TIMESTAMPTZ ->
          OffsetDateTime.parse(Bytes.text(value).replace(' ', 'T')).toInstant().toString();
      default -> null;
    };
  }

  private static @Nullable String ofBinary(ByteBuffer value, int type) {
    return switch (type) {
      case BOOL -> value.get() == 0 ? "f" : "t";
      case BYTEA ->
          "\\x"
              + HexFormat.of()
                  .formatHex(
                      value.array(), value.arrayOffset(), value.arrayOffset() + value.limit());
      case INT2 -> Short.toString(value.getShort());
      case INT4 -> Integer.toString(value.getInt());
      case OID -> Integer.toUnsignedString(value.getInt());
      case INT8 -> Long.toString(value.getLong());
      case FLOAT4 -> plain(Float.toString(value.getFloat()));
      case FLOAT8 -> plain(Double.toString(value.getDouble()));
      case DATE -> LocalDate.from(EPOCH).plusDays(value.getInt()).toString();
      case TIME -> LocalTime.ofNanoOfDay(1000 * value.getLong()).toString();
      case TIMESTAMP -> EPOCH.plus(value.getLong(), ChronoUnit.MICROS).toString();
      case TIMESTAMPTZ ->
          EPOCH.plus(value.getLong(), ChronoUnit.MICROS).toInstant(ZoneOffset.UTC).toString();
      case NUMERIC -> numeric(value);
      case UUID_TYPE -> new UUID(value.getLong(), value.getLong()).toString();
      default -> ARRAYS.contains(type) ? array(value) : null;
    };
  }

  private static String plain(String number) {
    return number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
  }

  /** Digits of base 10,000, and the power of the first. */
  private static String numeric(ByteBuffer value) {
    int digits = value.getChar();
    int weight = value.getShort();
    int sign = value.getChar();
    int scale = value.getChar();
    Undecodable.unless(digits < MAX_DIGITS && Math.abs(weight) < MAX_DIGITS && scale < MAX_DIGITS);
    StringBuilder text = new StringBuilder(sign == NEGATIVE ? "-0" : "0");
    for (int i = 0; i < digits; i++) {
      text.append(Integer.toString(100_000 + value.getChar()), 2, 6);
    }
    return sign > NEGATIVE
        ? "NaN"
        : new BigDecimal(text.toString())
            .scaleByPowerOfTen(4 * (weight + 1 - digits))
            .setScale(scale, RoundingMode.DOWN)
            .toPlainString();
  }

  /** Of one dimension. */
  private static @Nullable String array(ByteBuffer value) {
    int dimensions = value.getInt();
    int type = value.getInt(8);
    StringJoiner elements = new StringJoiner(",", "{", "}");
    value.position(12 + 8 * dimensions);
    while (value.hasRemaining()) {
      int length = value.getInt();
      ByteBuffer element = Bytes.take(value, Math.max(0, length));
      String text =
          length < 0 || ARRAYS.contains(type) ? null : ofBinary(element.duplicate(), type);
      text = text != null ? text : Bytes.text(element);
      elements.add(
          length < 0
              ? "NULL"
              : NEEDS_QUOTES.matcher(text).find()
                  ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                  : text);
    }
    return dimensions > 1 ? null : elements.toString();
  }
}
