-- Evaluation: the confusion matrix and the AUC, then the points of the ROC curve.

SELECT
  series,
  actual,
  predicted,
  SUM(n),
  SUM(w),
  SUM(`w` * CAST(low AS DOUBLE)),
  SUM(high),
  SUM(`w` * CASE WHEN (odds * (2 * ABS(actual) - 1)) < -1e299 THEN 34.538776394910684e0 ELSE (ABS(odds * (2 * ABS(actual) - 1)) - (odds * (2 * ABS(actual) - 1))) / 2 + LN(1 + EXP(0 - LEAST(ABS(odds * (2 * ABS(actual) - 1)), 50))) END)
FROM (
  SELECT
    0 AS `series`,
    actual,
    predicted,
    odds,
    upto - SUM(w) OVER (PARTITION BY `nb_range`, `odds`) / 2 AS low,
    0 AS `high`,
    `n`,
    `w`
  FROM (
    SELECT ranged.*, `nb_before_upto` + SUM(`w`) OVER (PARTITION BY `nb_range` ORDER BY `odds`) AS `upto`
    FROM (
      SELECT
        *,
        CASE WHEN `odds` = 0 THEN 0 ELSE FLOOR(SIGN(`odds`) * (LEAST(LN(ABS(`odds`)), 710) + 746) * 1024) END AS `nb_range`
      FROM (
        SELECT
          `odds`,
          `actual`,
          `predicted`,
          COUNT(*) AS n,
          SUM(1) AS w
        FROM (
          WITH `nb_1_inputs` AS (
            SELECT
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`nb_label_value` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`nb_label_value` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_nb_label_value`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, CAST(`region` AS STRING), ARRAY('south', 'north', 'west', 'east')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`region` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('south', 'north', 'west', 'east')[0]))) AS `nb_region`,
              CASE WHEN ABS(CAST(`age` AS DOUBLE)) <= 1e+100 THEN CAST(`age` AS DOUBLE) END AS `nb_age`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, CAST(`contract` AS STRING), ARRAY('month-to-month', 'one year', 'two years')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`contract` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('month-to-month', 'one year', 'two years')[0]))) AS `nb_contract`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, CAST(`internet` AS STRING), ARRAY('fibre', 'dsl', 'none')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`internet` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('fibre', 'dsl', 'none')[0]))) AS `nb_internet`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`autopay` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`autopay` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_autopay`,
              CAST(`tenure` AS DOUBLE) AS `nb_tenure`,
              CASE WHEN ABS(CAST(`monthly_charge` AS DOUBLE)) <= 1e+100 THEN CAST(`monthly_charge` AS DOUBLE) END AS `nb_monthly_charge`,
              CAST(`support_calls` AS DOUBLE) AS `nb_support_calls`
            FROM (
              SELECT
                *
              FROM (
                SELECT
                  *,
                  `churned` AS `nb_label_value`
                FROM (
                  SELECT
                    *,
                    MONOTONICALLY_INCREASING_ID() AS `nb_row_position`
                  FROM `customers` AS data
                  WHERE
                    TRUE
                ) AS `data`
              ) AS `data`
              WHERE
                NOT CAST(`nb_label_value` AS STRING) IS NULL
            ) AS `data`
          ),
          `nb_2_scores` AS (
            SELECT
              `nb_nb_label_value`,
              /* prior */ -1.1618387606342975e0
                + /* region */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.08374570257369673,-0.009346478856192775,0.019894230587163886,-0.1007963207198106', ',') AS ARRAY<DOUBLE>), CAST(`nb_region` AS INT)), 0e0)
                + /* age */ COALESCE((-0.00014894278743175044e0 * `nb_age` + 0.01091961135880079e0) * `nb_age` + -0.16327020052369257e0, 0e0)
                + /* contract */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.6705390963746404,-1.6107137285808584,-1.428975092234771', ',') AS ARRAY<DOUBLE>), CAST(`nb_contract` AS INT)), 0e0)
                + /* internet */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.22023537664312454,-0.10548084262948909,-0.37551109050918074', ',') AS ARRAY<DOUBLE>), CAST(`nb_internet` AS INT)), 0e0)
                + /* autopay */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.3835568668421372,-0.5078674420732162', ',') AS ARRAY<DOUBLE>), CAST(`nb_autopay` AS INT)), 0e0)
                + /* tenure */ COALESCE((-0.0018057793756764435e0 * `nb_tenure` + 0.02494853496446571e0) * `nb_tenure` + 0.7882021181496759e0, 0e0)
                + /* monthly_charge */ COALESCE((-8.996080561549319e-05 * `nb_monthly_charge` + 0.020626457735686055e0) * `nb_monthly_charge` + -0.8912663354353851e0, 0e0)
                + /* support_calls */ COALESCE((0.152283087669143e0 * `nb_support_calls` + -0.04449403059869894e0) * `nb_support_calls` + -0.5534512219996286e0, 0e0) AS `nb_score_yes`
            FROM `nb_1_inputs`
          ),
          `nb_3_best` AS (
            SELECT
              `nb_nb_label_value`, `nb_score_yes`,
              (`nb_score_yes` + ABS(`nb_score_yes`)) * 0.5e0 AS `nb_best`
            FROM `nb_2_scores`
          ),
          `nb_4_prediction` AS (
            SELECT
              `nb_nb_label_value`, `nb_score_yes`,
              CASE `nb_best` WHEN 0e0 THEN 0 ELSE 1 END AS `nb_predicted`
            FROM `nb_3_best`
          )
          SELECT
            CAST(COALESCE(`nb_nb_label_value`, 0) - 1 AS SMALLINT) AS `actual`,
            `nb_score_yes` - 0e0 AS `odds`,
            CAST(`nb_predicted` AS SMALLINT) AS `predicted`
          FROM `nb_4_prediction`
        ) AS `scored`
        GROUP BY
          `odds`,
          `actual`,
          `predicted`
      ) AS `ties`
    ) AS `ranged`
    JOIN (
      SELECT
        `nb_range` AS `nb_key_0`,
        COALESCE(SUM(SUM(`w`)) OVER (ORDER BY nb_range ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS `nb_before_upto`
      FROM (
        SELECT
          *,
          CASE WHEN `odds` = 0 THEN 0 ELSE FLOOR(SIGN(`odds`) * (LEAST(LN(ABS(`odds`)), 710) + 746) * 1024) END AS `nb_range`
        FROM (
          SELECT
            `odds`,
            `actual`,
            `predicted`,
            COUNT(*) AS n,
            SUM(1) AS w
          FROM (
            WITH `nb_1_inputs` AS (
              SELECT
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`nb_label_value` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`nb_label_value` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_nb_label_value`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, CAST(`region` AS STRING), ARRAY('south', 'north', 'west', 'east')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`region` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('south', 'north', 'west', 'east')[0]))) AS `nb_region`,
                CASE WHEN ABS(CAST(`age` AS DOUBLE)) <= 1e+100 THEN CAST(`age` AS DOUBLE) END AS `nb_age`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, CAST(`contract` AS STRING), ARRAY('month-to-month', 'one year', 'two years')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`contract` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('month-to-month', 'one year', 'two years')[0]))) AS `nb_contract`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, CAST(`internet` AS STRING), ARRAY('fibre', 'dsl', 'none')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`internet` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('fibre', 'dsl', 'none')[0]))) AS `nb_internet`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`autopay` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`autopay` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_autopay`,
                CAST(`tenure` AS DOUBLE) AS `nb_tenure`,
                CASE WHEN ABS(CAST(`monthly_charge` AS DOUBLE)) <= 1e+100 THEN CAST(`monthly_charge` AS DOUBLE) END AS `nb_monthly_charge`,
                CAST(`support_calls` AS DOUBLE) AS `nb_support_calls`
              FROM (
                SELECT
                  *
                FROM (
                  SELECT
                    *,
                    `churned` AS `nb_label_value`
                  FROM (
                    SELECT
                      *,
                      MONOTONICALLY_INCREASING_ID() AS `nb_row_position`
                    FROM `customers` AS data
                    WHERE
                      TRUE
                  ) AS `data`
                ) AS `data`
                WHERE
                  NOT CAST(`nb_label_value` AS STRING) IS NULL
              ) AS `data`
            ),
            `nb_2_scores` AS (
              SELECT
                `nb_nb_label_value`,
                /* prior */ -1.1618387606342975e0
                  + /* region */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.08374570257369673,-0.009346478856192775,0.019894230587163886,-0.1007963207198106', ',') AS ARRAY<DOUBLE>), CAST(`nb_region` AS INT)), 0e0)
                  + /* age */ COALESCE((-0.00014894278743175044e0 * `nb_age` + 0.01091961135880079e0) * `nb_age` + -0.16327020052369257e0, 0e0)
                  + /* contract */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.6705390963746404,-1.6107137285808584,-1.428975092234771', ',') AS ARRAY<DOUBLE>), CAST(`nb_contract` AS INT)), 0e0)
                  + /* internet */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.22023537664312454,-0.10548084262948909,-0.37551109050918074', ',') AS ARRAY<DOUBLE>), CAST(`nb_internet` AS INT)), 0e0)
                  + /* autopay */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.3835568668421372,-0.5078674420732162', ',') AS ARRAY<DOUBLE>), CAST(`nb_autopay` AS INT)), 0e0)
                  + /* tenure */ COALESCE((-0.0018057793756764435e0 * `nb_tenure` + 0.02494853496446571e0) * `nb_tenure` + 0.7882021181496759e0, 0e0)
                  + /* monthly_charge */ COALESCE((-8.996080561549319e-05 * `nb_monthly_charge` + 0.020626457735686055e0) * `nb_monthly_charge` + -0.8912663354353851e0, 0e0)
                  + /* support_calls */ COALESCE((0.152283087669143e0 * `nb_support_calls` + -0.04449403059869894e0) * `nb_support_calls` + -0.5534512219996286e0, 0e0) AS `nb_score_yes`
              FROM `nb_1_inputs`
            ),
            `nb_3_best` AS (
              SELECT
                `nb_nb_label_value`, `nb_score_yes`,
                (`nb_score_yes` + ABS(`nb_score_yes`)) * 0.5e0 AS `nb_best`
              FROM `nb_2_scores`
            ),
            `nb_4_prediction` AS (
              SELECT
                `nb_nb_label_value`, `nb_score_yes`,
                CASE `nb_best` WHEN 0e0 THEN 0 ELSE 1 END AS `nb_predicted`
              FROM `nb_3_best`
            )
            SELECT
              CAST(COALESCE(`nb_nb_label_value`, 0) - 1 AS SMALLINT) AS `actual`,
              `nb_score_yes` - 0e0 AS `odds`,
              CAST(`nb_predicted` AS SMALLINT) AS `predicted`
            FROM `nb_4_prediction`
          ) AS `scored`
          GROUP BY
            `odds`,
            `actual`,
            `predicted`
        ) AS `ties`
      ) AS `ranged`
      GROUP BY
        `nb_range`
    ) AS `offsets` ON `nb_range` <=> `nb_key_0`
  ) AS `running`
) AS ranks
WHERE
  TRUE
GROUP BY
  series,
  actual,
  predicted;

SELECT
  `region`,
  `age`,
  `contract`,
  `internet`,
  `autopay`,
  `tenure`,
  `monthly_charge`,
  `support_calls`
FROM (
  SELECT
    *
  FROM (
    SELECT
      *
    FROM (
      SELECT
        *,
        `churned` AS `nb_label_value`
      FROM (
        SELECT
          *,
          MONOTONICALLY_INCREASING_ID() AS `nb_row_position`
        FROM `customers` AS data
        WHERE
          TRUE
      ) AS `data`
    ) AS `data`
    WHERE
      NOT CAST(`nb_label_value` AS STRING) IS NULL
  ) AS `data`
  LIMIT 20
) AS `data`;

SELECT
  series,
  MIN(odds),
  MAX(odds),
  MAX(tp),
  MAX(fp),
  SUM(pos * tp / (
    tp + fp
  )),
  SUM(CASE WHEN neg > 0 THEN neg * (
    v1 - fp + neg
  ) / (
    v0 - tp + pos + v1 - fp + neg
  ) ELSE 0 END),
  SUM(pos * POWER((
    fp - neg / 2
  ) / v1, 2)),
  SUM(neg * POWER((
    tp - pos / 2
  ) / v0, 2)),
  SUM((
    pos + neg
  ) * p),
  SUM(pos * (
    1 - p
  ) * (
    1 - p
  ) + neg * p * p),
  LEAST(FLOOR(p * 10), 10 - 1)
FROM (
  SELECT
    running.*,
    v0,
    v1,
    1 / (
      1 + EXP(0 - GREATEST(LEAST(odds, 100), -100))
    ) AS p
  FROM (
    SELECT ranged.*, `nb_before_tp` + SUM(`pos`) OVER (PARTITION BY `nb_range` ORDER BY odds DESC) AS `tp`, `nb_before_fp` + SUM(`neg`) OVER (PARTITION BY `nb_range` ORDER BY odds DESC) AS `fp`
    FROM (
      SELECT
        *,
        0 - CASE WHEN `odds` = 0 THEN 0 ELSE FLOOR(SIGN(`odds`) * (LEAST(LN(ABS(`odds`)), 710) + 746) * 1024) END AS `nb_range`
      FROM (
        SELECT
          0 AS `series`,
          odds,
          CAST(SUM(CASE WHEN actual = 1 THEN 1 ELSE 0 END) AS DOUBLE) AS pos,
          CAST(SUM(1 - CASE WHEN actual = 1 THEN 1 ELSE 0 END) AS DOUBLE) AS neg
        FROM (
          WITH `nb_1_inputs` AS (
            SELECT
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`nb_label_value` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`nb_label_value` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_nb_label_value`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, CAST(`region` AS STRING), ARRAY('south', 'north', 'west', 'east')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`region` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('south', 'north', 'west', 'east')[0]))) AS `nb_region`,
              CASE WHEN ABS(CAST(`age` AS DOUBLE)) <= 1e+100 THEN CAST(`age` AS DOUBLE) END AS `nb_age`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, CAST(`contract` AS STRING), ARRAY('month-to-month', 'one year', 'two years')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`contract` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('month-to-month', 'one year', 'two years')[0]))) AS `nb_contract`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, CAST(`internet` AS STRING), ARRAY('fibre', 'dsl', 'none')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`internet` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('fibre', 'dsl', 'none')[0]))) AS `nb_internet`,
              COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`autopay` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`autopay` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_autopay`,
              CAST(`tenure` AS DOUBLE) AS `nb_tenure`,
              CASE WHEN ABS(CAST(`monthly_charge` AS DOUBLE)) <= 1e+100 THEN CAST(`monthly_charge` AS DOUBLE) END AS `nb_monthly_charge`,
              CAST(`support_calls` AS DOUBLE) AS `nb_support_calls`
            FROM (
              SELECT
                *
              FROM (
                SELECT
                  *,
                  `churned` AS `nb_label_value`
                FROM (
                  SELECT
                    *,
                    MONOTONICALLY_INCREASING_ID() AS `nb_row_position`
                  FROM `customers` AS data
                  WHERE
                    TRUE
                ) AS `data`
              ) AS `data`
              WHERE
                NOT CAST(`nb_label_value` AS STRING) IS NULL
            ) AS `data`
          ),
          `nb_2_scores` AS (
            SELECT
              `nb_nb_label_value`,
              /* prior */ -1.1618387606342975e0
                + /* region */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.08374570257369673,-0.009346478856192775,0.019894230587163886,-0.1007963207198106', ',') AS ARRAY<DOUBLE>), CAST(`nb_region` AS INT)), 0e0)
                + /* age */ COALESCE((-0.00014894278743175044e0 * `nb_age` + 0.01091961135880079e0) * `nb_age` + -0.16327020052369257e0, 0e0)
                + /* contract */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.6705390963746404,-1.6107137285808584,-1.428975092234771', ',') AS ARRAY<DOUBLE>), CAST(`nb_contract` AS INT)), 0e0)
                + /* internet */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.22023537664312454,-0.10548084262948909,-0.37551109050918074', ',') AS ARRAY<DOUBLE>), CAST(`nb_internet` AS INT)), 0e0)
                + /* autopay */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.3835568668421372,-0.5078674420732162', ',') AS ARRAY<DOUBLE>), CAST(`nb_autopay` AS INT)), 0e0)
                + /* tenure */ COALESCE((-0.0018057793756764435e0 * `nb_tenure` + 0.02494853496446571e0) * `nb_tenure` + 0.7882021181496759e0, 0e0)
                + /* monthly_charge */ COALESCE((-8.996080561549319e-05 * `nb_monthly_charge` + 0.020626457735686055e0) * `nb_monthly_charge` + -0.8912663354353851e0, 0e0)
                + /* support_calls */ COALESCE((0.152283087669143e0 * `nb_support_calls` + -0.04449403059869894e0) * `nb_support_calls` + -0.5534512219996286e0, 0e0) AS `nb_score_yes`
            FROM `nb_1_inputs`
          ),
          `nb_3_best` AS (
            SELECT
              `nb_nb_label_value`, `nb_score_yes`,
              (`nb_score_yes` + ABS(`nb_score_yes`)) * 0.5e0 AS `nb_best`
            FROM `nb_2_scores`
          ),
          `nb_4_prediction` AS (
            SELECT
              `nb_nb_label_value`, `nb_score_yes`,
              CASE `nb_best` WHEN 0e0 THEN 0 ELSE 1 END AS `nb_predicted`
            FROM `nb_3_best`
          )
          SELECT
            CAST(COALESCE(`nb_nb_label_value`, 0) - 1 AS SMALLINT) AS `actual`,
            `nb_score_yes` - 0e0 AS `odds`,
            CAST(`nb_predicted` AS SMALLINT) AS `predicted`
          FROM `nb_4_prediction`
        ) AS `scored`
        GROUP BY
          `odds`
      ) AS `scores`
    ) AS `ranged`
    JOIN (
      SELECT
        `nb_range` AS `nb_key_0`,
        COALESCE(SUM(SUM(`pos`)) OVER (ORDER BY nb_range ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS `nb_before_tp`,
        COALESCE(SUM(SUM(`neg`)) OVER (ORDER BY nb_range ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS `nb_before_fp`
      FROM (
        SELECT
          *,
          0 - CASE WHEN `odds` = 0 THEN 0 ELSE FLOOR(SIGN(`odds`) * (LEAST(LN(ABS(`odds`)), 710) + 746) * 1024) END AS `nb_range`
        FROM (
          SELECT
            0 AS `series`,
            odds,
            CAST(SUM(CASE WHEN actual = 1 THEN 1 ELSE 0 END) AS DOUBLE) AS pos,
            CAST(SUM(1 - CASE WHEN actual = 1 THEN 1 ELSE 0 END) AS DOUBLE) AS neg
          FROM (
            WITH `nb_1_inputs` AS (
              SELECT
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`nb_label_value` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`nb_label_value` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_nb_label_value`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, CAST(`region` AS STRING), ARRAY('south', 'north', 'west', 'east')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('south', 'north', 'west', 'east'), SEQUENCE(1, SIZE(ARRAY('south', 'north', 'west', 'east')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`region` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('south', 'north', 'west', 'east')[0]))) AS `nb_region`,
                CASE WHEN ABS(CAST(`age` AS DOUBLE)) <= 1e+100 THEN CAST(`age` AS DOUBLE) END AS `nb_age`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, CAST(`contract` AS STRING), ARRAY('month-to-month', 'one year', 'two years')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('month-to-month', 'one year', 'two years'), SEQUENCE(1, SIZE(ARRAY('month-to-month', 'one year', 'two years')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`contract` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('month-to-month', 'one year', 'two years')[0]))) AS `nb_contract`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, CAST(`internet` AS STRING), ARRAY('fibre', 'dsl', 'none')[0])), TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('fibre', 'dsl', 'none'), SEQUENCE(1, SIZE(ARRAY('fibre', 'dsl', 'none')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`internet` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('fibre', 'dsl', 'none')[0]))) AS `nb_internet`,
                COALESCE(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes'), SEQUENCE(1, SIZE(ARRAY('no', 'yes')))), IF(TRUE, CAST(`autopay` AS STRING), ARRAY('no', 'yes')[0])), ELEMENT_AT(CAST(SPLIT('1,2,1,1,1,1,1,2,2,2,2,2', ',') AS ARRAY<BIGINT>), CAST(TRY_ELEMENT_AT(MAP_FROM_ARRAYS(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0'), SEQUENCE(1, SIZE(ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')))), IF(TRUE, LOWER(REPLACE(REPLACE(TRIM(CAST(`autopay` AS STRING)), 'İ', 'i'), 'Σ', 'σ')), ARRAY('no', 'yes', 'false', 'f', 'n', '0', '0.0', 'true', 't', 'y', '1', '1.0')[0])) AS INT))) AS `nb_autopay`,
                CAST(`tenure` AS DOUBLE) AS `nb_tenure`,
                CASE WHEN ABS(CAST(`monthly_charge` AS DOUBLE)) <= 1e+100 THEN CAST(`monthly_charge` AS DOUBLE) END AS `nb_monthly_charge`,
                CAST(`support_calls` AS DOUBLE) AS `nb_support_calls`
              FROM (
                SELECT
                  *
                FROM (
                  SELECT
                    *,
                    `churned` AS `nb_label_value`
                  FROM (
                    SELECT
                      *,
                      MONOTONICALLY_INCREASING_ID() AS `nb_row_position`
                    FROM `customers` AS data
                    WHERE
                      TRUE
                  ) AS `data`
                ) AS `data`
                WHERE
                  NOT CAST(`nb_label_value` AS STRING) IS NULL
              ) AS `data`
            ),
            `nb_2_scores` AS (
              SELECT
                `nb_nb_label_value`,
                /* prior */ -1.1618387606342975e0
                  + /* region */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.08374570257369673,-0.009346478856192775,0.019894230587163886,-0.1007963207198106', ',') AS ARRAY<DOUBLE>), CAST(`nb_region` AS INT)), 0e0)
                  + /* age */ COALESCE((-0.00014894278743175044e0 * `nb_age` + 0.01091961135880079e0) * `nb_age` + -0.16327020052369257e0, 0e0)
                  + /* contract */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.6705390963746404,-1.6107137285808584,-1.428975092234771', ',') AS ARRAY<DOUBLE>), CAST(`nb_contract` AS INT)), 0e0)
                  + /* internet */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.22023537664312454,-0.10548084262948909,-0.37551109050918074', ',') AS ARRAY<DOUBLE>), CAST(`nb_internet` AS INT)), 0e0)
                  + /* autopay */ COALESCE(ELEMENT_AT(CAST(SPLIT('0.3835568668421372,-0.5078674420732162', ',') AS ARRAY<DOUBLE>), CAST(`nb_autopay` AS INT)), 0e0)
                  + /* tenure */ COALESCE((-0.0018057793756764435e0 * `nb_tenure` + 0.02494853496446571e0) * `nb_tenure` + 0.7882021181496759e0, 0e0)
                  + /* monthly_charge */ COALESCE((-8.996080561549319e-05 * `nb_monthly_charge` + 0.020626457735686055e0) * `nb_monthly_charge` + -0.8912663354353851e0, 0e0)
                  + /* support_calls */ COALESCE((0.152283087669143e0 * `nb_support_calls` + -0.04449403059869894e0) * `nb_support_calls` + -0.5534512219996286e0, 0e0) AS `nb_score_yes`
              FROM `nb_1_inputs`
            ),
            `nb_3_best` AS (
              SELECT
                `nb_nb_label_value`, `nb_score_yes`,
                (`nb_score_yes` + ABS(`nb_score_yes`)) * 0.5e0 AS `nb_best`
              FROM `nb_2_scores`
            ),
            `nb_4_prediction` AS (
              SELECT
                `nb_nb_label_value`, `nb_score_yes`,
                CASE `nb_best` WHEN 0e0 THEN 0 ELSE 1 END AS `nb_predicted`
              FROM `nb_3_best`
            )
            SELECT
              CAST(COALESCE(`nb_nb_label_value`, 0) - 1 AS SMALLINT) AS `actual`,
              `nb_score_yes` - 0e0 AS `odds`,
              CAST(`nb_predicted` AS SMALLINT) AS `predicted`
            FROM `nb_4_prediction`
          ) AS `scored`
          GROUP BY
            `odds`
        ) AS `scores`
      ) AS `ranged`
      GROUP BY
        `nb_range`
    ) AS `offsets` ON `nb_range` <=> `nb_key_0`
  ) AS `running`
  JOIN (
    SELECT 0 AS k, 715e0 AS v0, 2285e0 AS v1
  ) AS `totals`
    ON k = series
) AS placed
GROUP BY
  series,
  CEIL((
    tp / v0 + fp / v1
  ) * 500e0),
  LEAST(FLOOR(p * 10), 10 - 1)
ORDER BY
  1 NULLS LAST,
  2 DESC;
