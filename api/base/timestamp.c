/* Dates follow Hinnant's algorithms, in years that begin in March and are counted from the year -400. The C
 * library's take a lock, and accept the 31st of June. */
#include "api/base/timestamp.h"

#include <math.h>

#define DAY_SECONDS 86400
#define ERA_DAYS 146097
#define EPOCH_DAY (719468 + ERA_DAYS)
/* The years 0 and 10000. */
#define FIRST_SECOND (-62167219200.0)
#define END_SECOND 253402300800.0

typedef struct {
    const char *at, *end;
} reader;

static bool take(reader *text, char one, char other) {
    bool found = text->at < text->end && (*text->at == one || *text->at == other);
    text->at += found;
    return found;
}

static bool take_digits(reader *text, int count, int most, int *value) {
    int number = 0;
    if (text->end - text->at < count)
        return false;
    for (int index = 0; index < count; index++) {
        if (text->at[index] < '0' || text->at[index] > '9')
            return false;
        number = 10 * number + (text->at[index] - '0');
    }
    text->at += count;
    *value = number;
    return number <= most;
}

static int days_before_year(int year) {
    return 365 * year + year / 4 - year / 100 + year / 400;
}

static int day_number(int year, int month, int day) {
    return days_before_year(year + 400 - (month <= 2)) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1 -
           EPOCH_DAY;
}

static bool take_date(reader *text, int *days) {
    int year, month, day;
    if (!(take_digits(text, 4, 9999, &year) && take(text, '-', '/') && take_digits(text, 2, 12, &month) &&
          take(text, '-', '/') && take_digits(text, 2, 31, &day) && month > 0 && day > 0))
        return false;
    *days = day_number(year, month, day);
    return day <= 28 || *days < day_number(year + month / 12, month % 12 + 1, 1);
}

static bool take_fraction(reader *text, double *fraction) {
    double digits = 0, scale = 1;
    for (int digit; take_digits(text, 1, 9, &digit);)
        if (scale < 1e12) {
            digits = 10 * digits + digit;
            scale *= 10;
        }
    *fraction = digits / scale;
    return scale > 1;
}

static bool take_zone(reader *text, int *offset) {
    take(text, ' ', ' ');
    text_span rest = text_between(text->at, text->end);
    if (text_is(rest, "Z") || text_is(rest, "z") || text_is(rest, "UTC"))
        return true;
    int hours, minutes = 0;
    if (!take(text, '+', '-') || !take_digits(text, 2, 23, &hours))
        return false;
    if ((take(text, ':', ':') || text->at < text->end) && !take_digits(text, 2, 59, &minutes))
        return false;
    *offset = (*rest.data == '-' ? -60 : 60) * (60 * hours + minutes);
    return text->at == text->end;
}

bool timestamp_parse(text_span text, double *seconds, bool *has_zone) {
    reader rest = {text.data, text.data + text.size};
    int days, hour, minute, second = 0, offset = 0;
    double fraction = 0;
    if (!(take_date(&rest, &days) && (take(&rest, 'T', 't') || take(&rest, ' ', ' ')) &&
          take_digits(&rest, 2, 23, &hour) && take(&rest, ':', ':') && take_digits(&rest, 2, 59, &minute)))
        return false;
    if (take(&rest, ':', ':') &&
        (!take_digits(&rest, 2, 60, &second) || (take(&rest, '.', ',') && !take_fraction(&rest, &fraction))))
        return false;
    *has_zone = rest.at < rest.end;
    if (*has_zone && !take_zone(&rest, &offset))
        return false;
    *seconds = (double)days * DAY_SECONDS + (3600 * hour + 60 * minute + second - offset) + fraction;
    return true;
}

static char *put_digits(char *out, int count, int value, char after) {
    for (int index = count; index-- > 0; value /= 10)
        out[index] = (char)('0' + value % 10);
    out[count] = after;
    return out + count + 1;
}

char *timestamp_format(char *out, double seconds) {
    if (!(seconds >= FIRST_SECOND && seconds < END_SECOND))
        return NULL;
    int micros = (int)lround((seconds - floor(seconds)) * 1e6);
    int64_t whole = (int64_t)floor(seconds) + micros / 1000000 + (int64_t)EPOCH_DAY * DAY_SECONDS;
    micros %= 1000000;
    int days = (int)(whole / DAY_SECONDS), second = (int)(whole % DAY_SECONDS);
    int year = (int)((int64_t)days * 400 / ERA_DAYS) + 1;
    year -= days_before_year(year) > days;
    int day = days - days_before_year(year), month = (5 * day + 2) / 153;
    out = put_digits(out, 4, year - 400 + (month >= 10), '-');
    out = put_digits(out, 2, (month + 2) % 12 + 1, '-');
    out = put_digits(out, 2, day - (153 * month + 2) / 5 + 1, 'T');
    out = put_digits(out, 2, second / 3600, ':');
    out = put_digits(out, 2, second / 60 % 60, ':');
    out = put_digits(out, 2, second % 60, micros ? '.' : 'Z');
    if (micros == 0)
        return out;
    return micros % 1000 ? put_digits(out, 6, micros, 'Z') : put_digits(out, 3, micros / 1000, 'Z');
}
