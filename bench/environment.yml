# The programs that ./dev bench times riffle against.
channels:
  - conda-forge
dependencies:
  - python >=3.11
  - duckdb-cli
  - python-duckdb
  - polars
  - postgresql
  - qsv
  - miller
  - csvtk
  - fastexcel
  - python-calamine
  - xlwt
  - unzip
  - zip
  - bzip2
  - lbzip2
  - isa-l
  - xz
  - xlsxwriter
  - time
