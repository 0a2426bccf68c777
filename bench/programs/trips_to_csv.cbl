      * Writes the EBCDIC records of $TRIPS to standard output, as CSV.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. TRIPS-TO-CSV.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT TRIP-FILE ASSIGN TO "TRIPS".
           SELECT CSV-FILE ASSIGN TO "/dev/stdout"
               ORGANIZATION LINE SEQUENTIAL.
       DATA DIVISION.
       FILE SECTION.
       FD  TRIP-FILE.
       COPY "trips.cpy" REPLACING ==id== BY ==TRIP-ID==.
       FD  CSV-FILE.
       01  CSV-LINE            PIC X(110).
       WORKING-STORAGE SECTION.
       COPY "cp037.cpy".
       01  SHOWN-ID            PIC Z(12)9.
       01  SHOWN-FARE          PIC -(4)9.999.
       PROCEDURE DIVISION.
           OPEN INPUT TRIP-FILE OUTPUT CSV-FILE
           WRITE CSV-LINE
               FROM "id,started,zone,vehicle,fare,riders,memo"
           PERFORM FOREVER
               READ TRIP-FILE AT END EXIT PERFORM END-READ
               PERFORM WRITE-TRIP
           END-PERFORM
           CLOSE TRIP-FILE CSV-FILE
           STOP RUN.
       WRITE-TRIP.
           MOVE TRIP-ID TO SHOWN-ID
           MOVE fare TO SHOWN-FARE
           INSPECT TRIP CONVERTING IN-CP037 TO IN-ASCII
           MOVE SPACES TO CSV-LINE
           STRING FUNCTION TRIM(SHOWN-ID) "," started
               "," FUNCTION TRIM(zone) "," FUNCTION TRIM(vehicle)
               "," FUNCTION TRIM(SHOWN-FARE) "," DELIMITED BY SIZE
               riders DELIMITED BY SPACE
               ',"' FUNCTION TRIM(memo) '"' DELIMITED BY SIZE
               INTO CSV-LINE
           WRITE CSV-LINE.
