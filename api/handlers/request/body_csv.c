#include "api/handlers/request/body_csv.h"

const char *const decimal_words[] = {"auto", "point", "comma", NULL};

char body_csv_mark(const option_value *decimal) {
    static const char marks[] = {0, '.', ','};
    return marks[decimal->choice];
}

void body_csv_warn(api_call *call, csv_doubts doubts) {
    if (doubts.unknown_charset)
        call_warn(call, "unknown_charset", "the declared charset is not supported, and was ignored");
    if (doubts.odd_columns)
        call_warn(call, "odd_columns", "the columns taken as x and y are not named alike");
    if (doubts.long_rows)
        call_warn(call, "long_rows", "a row has more cells than the header, and numbers in other places too");
    if (doubts.skipped_rows)
        call_warn(call, "skipped_rows", "rows that cannot be read have no match");
    if (doubts.out_of_range)
        call_warn(call, "out_of_range",
                  "rows beyond the range of longitude and latitude are taken to have no point");
    if (doubts.numbers_as_text)
        call_warn(call, "numbers_as_text",
                  "a column of numbers was kept as text, since it has a few words or its decimal mark is in "
                  "doubt; `decimal=point` or `decimal=comma` names the mark");
}
